// The SDK builds these requests. Their replies are read here first, since it refuses a whole reply for one slip.
import {
  exchangeAuthorization,
  refreshAuthorization,
  registerClient,
  type FetchLike,
  type StoredOAuthClientInformation,
  type StoredOAuthTokens,
} from '@modelcontextprotocol/client';
import type { JsonObject } from '../json';
import { isLoopback } from './callback';
import type { Authority } from './discovery';
import type { Issued } from './grant';
import { readClient, readTokens } from './replies';
import { errorOf, Outage, Refusal, request } from './request';

function fetchFor(
  wanted: string,
  read: (body: JsonObject) => object | undefined,
  secrets: (string | undefined)[],
  signal?: AbortSignal,
): FetchLike {
  return async (url, init) => {
    const reply = await request(url, { ...init, signal });
    const { status, body } = reply;
    const value = status < 300 && body ? read(body) : undefined;
    if (!value) throw errorOf(reply, wanted, secrets);
    return Response.json(value);
  };
}

export async function register(
  { issuer, metadata }: Authority,
  redirectUrl: string,
  scope: string | undefined,
  signal: AbortSignal,
): Promise<StoredOAuthClientInformation> {
  const wayOn = 'Register one there, and put its id in "oauth.clientId".';
  if (metadata && metadata.registration_endpoint === undefined)
    throw new Error(`The authorization server does not register clients. ${wayOn}`);
  const clientMetadata = {
    client_name: 'MCP Patchbay',
    application_type: isLoopback(new URL(redirectUrl).hostname) ? 'native' : 'web',
    redirect_uris: [redirectUrl],
    grant_types: ['authorization_code', 'refresh_token'],
    response_types: ['code'],
    token_endpoint_auth_method: 'none',
  };
  const fetchFn = fetchFor('client id', readClient, [], signal);
  try {
    return await registerClient(issuer, { metadata, clientMetadata, scope, fetchFn });
  } catch (cause) {
    if (cause instanceof Refusal || (cause instanceof Outage && (cause.status ?? 0) >= 400))
      throw new Error(`${cause.message} It registered no client. ${wayOn}`, { cause });
    throw cause;
  }
}

function issued(
  { issuer, metadata }: Authority,
  client: StoredOAuthClientInformation,
  tokens: StoredOAuthTokens,
): Issued {
  const endpoint = metadata?.revocation_endpoint;
  const authMethods = metadata?.token_endpoint_auth_methods_supported ?? [];
  return {
    client: { ...client, issuer },
    tokens: { ...tokens, issuer },
    revocation: endpoint === undefined ? undefined : { endpoint, authMethods },
  };
}

/** It takes no signal: tokens that were issued must be stored, or nothing could revoke them. */
export async function exchange(
  authority: Authority,
  client: StoredOAuthClientInformation,
  answer: { authorizationCode: string; iss: string | undefined; codeVerifier: string; redirectUri: string },
): Promise<Issued> {
  const { issuer, metadata, resource } = authority;
  const secrets = [client.client_secret, answer.authorizationCode, answer.codeVerifier];
  const fetchFn = fetchFor('token', readTokens, secrets);
  const options = { ...answer, metadata, clientInformation: client, resource, fetchFn };
  return issued(authority, client, await exchangeAuthorization(issuer, options));
}

export async function renew(
  authority: Authority,
  { client, tokens }: Issued,
  parameters: { refreshToken: string; scope: string | undefined; resource: string | undefined },
): Promise<Issued> {
  const { issuer, metadata } = authority;
  const fetchFn = fetchFor('token', readTokens, [client.client_secret, parameters.refreshToken]);
  const options = { ...parameters, metadata, clientInformation: client, fetchFn };
  const renewed = await refreshAuthorization(issuer, options);
  return issued(authority, client, { scope: tokens.scope, ...renewed });
}
