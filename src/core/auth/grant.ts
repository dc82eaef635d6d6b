import type { StoredOAuthClientInformation, StoredOAuthTokens } from '@modelcontextprotocol/client';
import type { OAuthOptions } from '../config/entries/entry';
import { hasStrings, isArray, isObject } from '../json';

/** Tokens, with all that revoking them takes. */
export interface Issued {
  client: StoredOAuthClientInformation;
  tokens: StoredOAuthTokens;
  revocation?: { endpoint: string; authMethods: string[] };
}

/** What a sign-in leaves in the secret store. */
export interface Grant extends Issued {
  version: 1;
  redirectUrl: string;
  /** The scopes that were asked for, which a server need not repeat in its answer. */
  scope?: string;
  /**
   * The tokens of the entry's earlier sign-ins. They are revoked only at sign-out, because some servers end all of
   * a user's tokens with any one of them.
   */
  replaced?: Issued[];
  /** The tokens that the latest renewals replaced, which not every server ends by itself. */
  spent?: Issued[];
}

const maxReplaced = 20;
const maxSpent = 3;

function isIssued(value: unknown): boolean {
  return isObject(value) && hasStrings(value.client, 'client_id') && hasStrings(value.tokens, 'access_token');
}

export function isGrant(value: unknown): value is Grant {
  return (
    isObject(value) &&
    value.version === 1 &&
    typeof value.redirectUrl === 'string' &&
    isIssued(value) &&
    [value.replaced, value.spent].every(
      (list) => list === undefined || (isArray(list) && list.every(isIssued)),
    )
  );
}

function appended(
  list: readonly Issued[] = [],
  { client, tokens, revocation }: Issued,
  max: number,
): Issued[] {
  return revocation ? [...list, { client, tokens, revocation }].slice(-max) : [...list];
}

/** The grant, with tokens that are no longer used and may still be valid. */
export function withReplaced(grant: Grant, unused: Issued): Grant {
  return { ...grant, replaced: appended(grant.replaced, unused, maxReplaced) };
}

export function afterSignIn(earlier: Grant | undefined, grant: Grant): Grant {
  return earlier
    ? withReplaced({ ...grant, replaced: earlier.replaced, spent: earlier.spent }, earlier)
    : grant;
}

export function afterRenewal(earlier: Grant, renewed: Issued): Grant {
  return { ...earlier, ...renewed, spent: appended(earlier.spent, earlier, maxSpent) };
}

/** The authorization server has forgotten the client, or has been given a wrong secret for it. */
export class UnknownClientError extends Error {}

/** The parameters of the `WWW-Authenticate` header with which a server refused a request. */
export interface Challenge {
  scope?: string;
  resourceMetadataUrl?: URL;
}

/** The MCP server that a sign-in is for. */
export interface Target {
  url: string;
  options: OAuthOptions;
  challenge: Challenge;
}

/** The user's browser, which in a remote window runs on another machine. */
export interface Browser {
  /** The address at which the browser reaches a loopback URL of this machine. */
  externalUrl(url: string): Promise<string>;
  open(url: string): Promise<void>;
  /** The secret of a pre-registered client: empty when it has none, undefined to give up. */
  askClientSecret(clientId: string): Promise<string | undefined>;
}
