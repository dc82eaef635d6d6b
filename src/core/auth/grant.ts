import type { StoredOAuthClientInformation, StoredOAuthTokens } from '@modelcontextprotocol/client';
import { hasStrings, isObject } from '../json';

/** What a sign-in leaves in the secret store. */
export interface Grant {
  version: 1;
  client: StoredOAuthClientInformation;
  tokens: StoredOAuthTokens;
  redirectUrl: string;
  /** The scopes that were asked for, which a server need not repeat in its answer. */
  scope?: string;
  revocation?: { endpoint: string; authMethods: string[] };
}

export function isGrant(value: unknown): value is Grant {
  return (
    isObject(value) &&
    value.version === 1 &&
    typeof value.redirectUrl === 'string' &&
    hasStrings(value.client, 'client_id') &&
    hasStrings(value.tokens, 'access_token')
  );
}

/** The authorization server has forgotten the client, or has been given a wrong secret for it. */
export class UnknownClientError extends Error {}

/** The parameters of the `WWW-Authenticate` header with which a server refused a request. */
export interface Challenge {
  scope?: string;
  resourceMetadataUrl?: URL;
}

/** The user's browser, which in a remote window runs on another machine. */
export interface Browser {
  /** The address at which the browser reaches a loopback URL of this machine. */
  externalUrl(url: string): Promise<string>;
  open(url: string): Promise<void>;
  /** The secret of a pre-registered client: empty when it has none, undefined to give up. */
  askClientSecret(clientId: string): Promise<string | undefined>;
}
