import {
  auth,
  computeScopeUnion,
  extractWWWAuthenticateParams,
  OAuthError,
  type AuthOptions,
  type FetchLike,
  type StoredOAuthClientInformation,
} from '@modelcontextprotocol/client';
import type { OAuthOptions } from '../config/entries/entry';
import { Failure } from '../connection/failure';
import { errorKindOf, messageOf, systemCodeOf } from '../errors';
import { log } from '../log';
import { abortable } from '../scheduling';
import { oneLine } from '../text';
import { listenForCallback } from './callback';
import { UnknownClientError, type Browser, type Challenge, type Grant } from './grant';
import { FlowProvider } from './provider';

export interface Target {
  url: string;
  options: OAuthOptions;
  challenge: Challenge;
}

const refreshMilliseconds = 30_000;
const signInMilliseconds = 10 * 60_000;

export function challengeOf(response: Response): Challenge {
  const { scope, resourceMetadataUrl } = extractWWWAuthenticateParams(response);
  return { scope, resourceMetadataUrl };
}

/** A `fetch` for the authorization server. It omits the entry's headers, which are meant only for the MCP server. */
function fetchUntil(signal: AbortSignal, onNoResponse?: (error: Error) => void): FetchLike {
  return (address, init) =>
    fetch(address, { ...init, signal }).catch((cause: unknown) => {
      const reason = systemCodeOf(cause) ?? messageOf(cause);
      const error = new Error(
        `The authorization server ${new URL(address).host} did not answer (${reason}).`,
      );
      onNoResponse?.(error);
      throw error;
    });
}

async function prepare(
  provider: FlowProvider,
  { url, options, challenge }: Target,
  fetchFn: FetchLike,
): Promise<AuthOptions> {
  if (options.authServerMetadataUrl !== undefined)
    await provider.useMetadataAt(options.authServerMetadataUrl, fetchFn);
  return { serverUrl: url, resourceMetadataUrl: challenge.resourceMetadataUrl, fetchFn };
}

/** The grant with new tokens, or undefined when only a new sign-in can help. */
export async function refresh(target: Target, grant: Grant): Promise<Grant | undefined> {
  const provider = new FlowProvider(grant.redirectUrl, grant.client, grant.tokens, false);
  // The SDK treats a network failure as a refusal, which would make the user sign in again needlessly.
  const errors: unknown[] = [];
  const fetchFn = fetchUntil(AbortSignal.timeout(refreshMilliseconds), (error) => errors.push(error));
  try {
    const result = await auth(provider, await prepare(provider, target, fetchFn));
    if (result === 'AUTHORIZED') return provider.toGrant(grant.scope);
  } catch (error) {
    if (!(error instanceof OAuthError || error instanceof UnknownClientError)) errors.push(error);
    else log.info('The authorization server refused to renew a sign-in', errorKindOf(error));
  }
  if (errors.length === 0) return undefined;
  const cause = oneLine(messageOf(errors[0]), 300);
  throw new Failure(`Your sign-in could not be renewed; try again later. ${cause}`, { field: ['url'] });
}

async function preRegistered(
  clientId: string,
  earlier: Grant | undefined,
  browser: Browser,
): Promise<StoredOAuthClientInformation> {
  // A client id that is a URL names a metadata document, and such a client has no secret.
  if (clientId.startsWith('https://')) return { client_id: clientId };
  if (earlier?.client.client_secret !== undefined) return earlier.client;
  const secret = await browser.askClientSecret(clientId);
  if (secret === undefined) throw new Error('The sign-in was cancelled.');
  return { client_id: clientId, ...(secret !== '' && { client_secret: secret }) };
}

/**
 * The authorization code flow with PKCE. A client that is not pre-registered registers again at each sign-in,
 * because a server that has forgotten a client id reports that only in the browser, where Patchbay cannot see it.
 */
export async function signIn(
  target: Target,
  earlier: Grant | undefined,
  browser: Browser,
  cancel: AbortSignal,
): Promise<Grant> {
  const { clientId, callbackPort, scopes } = target.options;
  const client = clientId === undefined ? undefined : await preRegistered(clientId, earlier, browser);
  const signal = AbortSignal.any([cancel, AbortSignal.timeout(signInMilliseconds)]);
  const callback = await listenForCallback(callbackPort);
  try {
    const provider = new FlowProvider(
      await browser.externalUrl(callback.url),
      client,
      undefined,
      client === undefined,
    );
    // Asking for more access must not give up what was granted before.
    const scope = computeScopeUnion(
      earlier?.tokens.scope ?? earlier?.scope,
      scopes,
      scopes !== undefined && !earlier ? undefined : target.challenge.scope,
    );
    const options = { ...(await prepare(provider, target, fetchUntil(signal))), scope };
    await auth(provider, options);
    const page = provider.authorizationUrl;
    if (page?.protocol !== 'https:' && page?.protocol !== 'http:')
      throw new Error('The server gave no web page to sign in at.');

    const answered = callback.answer(provider.expectedState);
    await abortable(browser.open(page.href), signal);
    const answer = await abortable(answered, signal);
    const authorizationCode = answer.get('code');
    if (authorizationCode === null)
      throw new Error(
        `The authorization server refused: ${oneLine(answer.get('error') ?? 'no reason given', 100)}.`,
      );
    await auth(provider, { ...options, authorizationCode, iss: answer.get('iss') ?? undefined });
    const grant = provider.toGrant(page.searchParams.get('scope') ?? undefined);
    if (!grant) throw new Error('The authorization server gave no token.');
    return grant;
  } finally {
    callback.close();
  }
}
