import { assertSecureTokenEndpoint, selectClientAuthMethod } from '@modelcontextprotocol/client';
import pLimit from 'p-limit';
import { errorKindOf } from '../errors';
import { distinct } from '../json';
import { log } from '../log';
import type { Grant, Issued } from './grant';
import { request } from './request';

const hints = ['refresh_token', 'access_token'] as const;
/** Some servers answer with these for a token that has ended already. */
const deadToken: unknown[] = ['invalid_token', 'invalid_grant'];

/**
 * Revokes a grant's tokens, and all that they replaced, as RFC 7009 describes, which the SDK does not do. Resolves
 * with whether that worked.
 */
export async function revoke(grant: Issued & Pick<Grant, 'replaced' | 'spent'>): Promise<boolean> {
  const { client, replaced = [], spent = [] } = grant;
  const tokens = [grant, ...replaced, ...spent].flatMap((issued) =>
    hints.map((hint) => ({ issued, hint, token: issued.tokens[hint] })),
  );
  const signal = AbortSignal.timeout(10_000);
  const limit = pLimit(4);
  const outcomes = await Promise.all(
    distinct(tokens, ({ token }) => token).map(async ({ issued, hint, token }) => {
      if (token === undefined) return true;
      // The client's secret may have changed since.
      const isSame = issued.client.client_id === client.client_id && issued.client.issuer === client.issuer;
      try {
        const isRevoked = await limit(send, isSame ? { ...issued, client } : issued, hint, token, signal);
        if (isRevoked) return true;
      } catch (error) {
        log.warn(`The request to revoke a sign-in's ${hint} failed`, errorKindOf(error));
      }
      // A spent token has most likely ended by itself.
      return spent.includes(issued);
    }),
  );
  return outcomes.every(Boolean);
}

async function send(
  { client, revocation }: Issued,
  hint: string,
  token: string,
  signal: AbortSignal,
): Promise<boolean> {
  if (!revocation) return false;
  const method = selectClientAuthMethod(client, revocation.authMethods);
  const { client_id, client_secret = '' } = client;
  const body = new URLSearchParams({ token, token_type_hint: hint });
  const headers = new Headers();
  if (method === 'client_secret_basic')
    headers.set('authorization', `Basic ${btoa(`${client_id}:${client_secret}`)}`);
  else body.set('client_id', client_id);
  if (method === 'client_secret_post') body.set('client_secret', client_secret);
  const endpoint = assertSecureTokenEndpoint(revocation.endpoint);
  const reply = await request(endpoint, { method: 'POST', headers, body, signal });
  return reply.status < 300 || (reply.status < 500 && deadToken.includes(reply.body?.error));
}
