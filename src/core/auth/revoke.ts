import { assertSecureTokenEndpoint, selectClientAuthMethod } from '@modelcontextprotocol/client';
import { errorKindOf } from '../errors';
import { log } from '../log';
import type { Grant } from './grant';

/** Revokes a grant's tokens as RFC 7009 describes, which the SDK does not do. Resolves with whether that worked. */
export async function revoke({ client, tokens, revocation }: Grant): Promise<boolean> {
  if (!revocation) return false;
  const method = selectClientAuthMethod(client, revocation.authMethods);
  const { client_id, client_secret = '' } = client;

  const send = async (hint: 'refresh_token' | 'access_token'): Promise<boolean> => {
    const token = tokens[hint];
    if (token === undefined) return true;
    const body = new URLSearchParams({ token, token_type_hint: hint });
    const headers = new Headers();
    if (method === 'client_secret_basic')
      headers.set('authorization', `Basic ${btoa(`${client_id}:${client_secret}`)}`);
    else body.set('client_id', client_id);
    if (method === 'client_secret_post') body.set('client_secret', client_secret);
    const endpoint = assertSecureTokenEndpoint(revocation.endpoint);
    const response = await fetch(endpoint, {
      method: 'POST',
      headers,
      body,
      redirect: 'error',
      signal: AbortSignal.timeout(10_000),
    });
    return response.ok;
  };
  const outcomes = await Promise.all(
    (['refresh_token', 'access_token'] as const).map((hint) =>
      send(hint).catch((error: unknown) => {
        log.warn(`The request to revoke a sign-in's ${hint} failed`, errorKindOf(error));
        return false;
      }),
    ),
  );
  return outcomes.every(Boolean);
}
