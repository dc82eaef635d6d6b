import { randomBytes } from 'node:crypto';
import {
  extractWWWAuthenticateParams,
  startAuthorization,
  type StoredOAuthClientInformation,
} from '@modelcontextprotocol/client';
import { Failure } from '../connection/failure';
import { messageOf } from '../errors';
import { log } from '../log';
import { abortable } from '../scheduling';
import { oneLine } from '../text';
import { isLoopback, listenForCallback } from './callback';
import { discover, isSameIssuer, type Authority } from './discovery';
import { exchange, register, renew } from './endpoints';
import {
  UnknownClientError,
  type Browser,
  type Challenge,
  type Grant,
  type Issued,
  type Target,
} from './grant';
import { errorFor, Outage, Refusal } from './request';
import { scopesToRenew, scopeToAsk } from './scopes';

const signInMinutes = 10;

export function challengeOf(response: Response): Challenge {
  const { scope, resourceMetadataUrl } = extractWWWAuthenticateParams(response);
  return { scope, resourceMetadataUrl };
}

function isFrom({ issuer }: Authority, { client, tokens }: Issued): boolean {
  return [client.issuer, tokens.issuer].every((own) => own === undefined || isSameIssuer(own, issuer));
}

/** New tokens, or undefined when only a new sign-in can help. */
export async function refresh(target: Target, grant: Grant): Promise<Issued | undefined> {
  const refreshToken = grant.tokens.refresh_token;
  if (refreshToken === undefined) return undefined;
  try {
    const authority = await discover(target);
    if (isFrom(authority, grant)) return await renewAsAccepted(authority, target, grant, refreshToken);
    if (authority.outage) throw authority.outage;
    return undefined;
  } catch (error) {
    if (error instanceof Failure) throw error;
    if (error instanceof Refusal) {
      log.info('A sign-in was not renewed', error);
      return undefined;
    }
    const advice = error instanceof Outage ? '; try again later' : '';
    throw new Failure(`Your sign-in could not be renewed${advice}. ${oneLine(messageOf(error), 300)}`, {
      field: ['url'],
    });
  }
}

/**
 * Servers disagree on what a renewal must name, and on the error for one that names the wrong things. So a request
 * that is refused is sent in the next form, down to the one with neither a scope nor a resource.
 */
async function renewAsAccepted(
  authority: Authority,
  target: Target,
  grant: Grant,
  refreshToken: string,
): Promise<Issued> {
  const scopes = scopesToRenew(target, grant);
  let refusal: unknown;
  // Tokens that were issued without a resource may be refused with one.
  for (const resource of [authority.resource, undefined]) {
    for (const scope of scopes) {
      try {
        return await renew(authority, grant, { refreshToken, scope, resource });
      } catch (error) {
        if (!(error instanceof Refusal) || error.code === 'invalid_client') throw error;
        refusal = error;
        if (error.code === 'invalid_target' && resource !== undefined) break;
      }
    }
  }
  throw refusal;
}

/** Refuses a server before the user has typed a password there in vain. */
function checkUsable({ metadata }: Authority): void {
  if (!metadata) return;
  const { response_types_supported: types, code_challenge_methods_supported: methods = ['S256'] } = metadata;
  const { protocol, hostname } = new URL(metadata.token_endpoint);
  const lack = [
    !types.includes('code') && 'the authorization code flow',
    !methods.includes('S256') && 'PKCE with S256',
    protocol !== 'https:' && !isLoopback(hostname) && 'https for its tokens',
  ].find(Boolean);
  if (lack)
    throw new Error(
      `The authorization server does not offer ${lack}. Tell its owner, or give the server a token in "headers".`,
    );
}

async function preRegistered(
  clientId: string,
  authority: Authority,
  earlier: Grant | undefined,
  browser: Browser,
): Promise<StoredOAuthClientInformation> {
  // A client id that is a URL names a metadata document, and such a client has no secret.
  if (clientId.startsWith('https://')) return { client_id: clientId };
  if (earlier?.client.client_secret !== undefined) {
    if (isFrom(authority, earlier)) return earlier.client;
    if (authority.outage) throw authority.outage;
    throw new UnknownClientError(
      `The server now signs in at ${oneLine(authority.issuer, 200)}, which your client is not from. Check "oauth.clientId", and sign in again.`,
    );
  }
  const secret = await browser.askClientSecret(clientId);
  if (secret === undefined) throw new Error('The sign-in was cancelled.');
  return { client_id: clientId, ...(secret !== '' && { client_secret: secret }) };
}

/** The code in the browser's answer. Nothing in an answer from another issuer is shown, as RFC 9207 demands. */
function codeOf(answer: URLSearchParams, { issuer, metadata }: Authority): string {
  const named = answer.getAll('iss');
  const isUnnamed = named.length === 0 && metadata?.authorization_response_iss_parameter_supported === true;
  if (isUnnamed || (metadata && named.some((other) => other !== issuer)))
    throw new Error(
      `The browser's answer does not name ${oneLine(issuer, 200)} as its issuer, so it was ignored. Sign in again, and tell the server's owner if this repeats.`,
    );
  const code = answer.get('code');
  if (code) return code;
  throw errorFor(answer.get('error') || 'no reason given', answer.get('error_description') ?? undefined);
}

function withNextStep(error: unknown): unknown {
  const cause = { cause: error };
  if (error instanceof Outage) return new Error(`${error.message} Try again later.`, cause);
  if (!(error instanceof Refusal)) return error;
  if (error.code === 'invalid_client' || error.code === 'unauthorized_client')
    return new UnknownClientError(
      'The authorization server does not accept this client. Check its id and secret, and sign in again.',
      cause,
    );
  const step = error.code === 'invalid_scope' ? 'Name the right scopes in "oauth.scopes".' : 'Sign in again.';
  return new Error(`${error.message} ${step}`, cause);
}

/**
 * The authorization code flow with PKCE. A client that is not pre-registered registers again at each sign-in,
 * because a server that has forgotten a client id reports that only in the browser, where Patchbay cannot see it.
 * `onWaiting` gets the page's address while the flow waits for the user there, and then undefined.
 */
export async function signIn(
  target: Target,
  earlier: Grant | undefined,
  browser: Browser,
  cancel: AbortSignal,
  onWaiting: (page: string | undefined) => void,
): Promise<Grant> {
  const { clientId, callbackPort } = target.options;
  const timeout = AbortSignal.timeout(signInMinutes * 60_000);
  const signal = AbortSignal.any([cancel, timeout]);
  const callback = await listenForCallback(callbackPort);
  try {
    const authority = await discover(target, signal);
    checkUsable(authority);
    const { issuer, metadata, resource } = authority;
    const supported = { resource: authority.resourceScopes, authority: metadata?.scopes_supported ?? [] };
    const scope = scopeToAsk(target, earlier, supported);
    const redirectUrl = await abortable(browser.externalUrl(callback.url), signal);
    const client = await (clientId === undefined
      ? register(authority, redirectUrl, scope, signal)
      : abortable(preRegistered(clientId, authority, earlier, browser), signal));

    const state = randomBytes(24).toString('base64url');
    const options = { metadata, clientInformation: client, redirectUrl, scope, state, resource };
    const { authorizationUrl, codeVerifier } = await startAuthorization(issuer, options);
    const answered = callback.answer(state);
    await abortable(browser.open(authorizationUrl.href), signal);
    onWaiting(authorizationUrl.href);
    const answer = await abortable(answered, signal).finally(() => onWaiting(undefined));

    const issued = await exchange(authority, client, {
      authorizationCode: codeOf(answer, authority),
      iss: answer.get('iss') ?? undefined,
      codeVerifier,
      redirectUri: redirectUrl,
    });
    return { version: 1, ...issued, redirectUrl, scope };
  } catch (error) {
    if (error === timeout.reason)
      throw new Error(`The sign-in was not finished in ${signInMinutes} minutes. Sign in again.`, {
        cause: error,
      });
    throw withNextStep(error);
  } finally {
    callback.close();
  }
}
