import {
  buildDiscoveryUrls,
  checkResourceAllowed,
  LATEST_PROTOCOL_VERSION,
  type OAuthMetadata,
} from '@modelcontextprotocol/client';
import { Failure } from '../connection/failure';
import type { JsonObject } from '../json';
import { oneLine } from '../text';
import type { Target } from './grant';
import { readMetadata, readResource, type ResourceMetadata } from './replies';
import { Outage, outageOf, request } from './request';

/** The authorization server of an MCP server. It is looked up for each sign-in and renewal, since it can move. */
export interface Authority {
  issuer: string;
  /** Undefined for a server of revision 2025-03-26, which may have its endpoints at fixed paths. */
  metadata: OAuthMetadata | undefined;
  /** The MCP server, as RFC 8707 has it named in each request. */
  resource: string;
  resourceScopes: string[];
  /** Set when the MCP server could not say who its authorization server is, so that this one is a guess. */
  outage: Outage | undefined;
}

const headers = { accept: 'application/json', 'mcp-protocol-version': LATEST_PROTOCOL_VERSION };

/** A slash at the end leads to the same metadata, so it cannot make another server. */
export function isSameIssuer(one: string, other: string): boolean {
  return one.replace(/\/$/, '') === other.replace(/\/$/, '');
}

export async function discover(target: Target, signal?: AbortSignal): Promise<Authority> {
  const { found, outage } = await findResource(target, signal);
  const known = { resource: resourceOf(target.url, found), resourceScopes: found?.scopes ?? [] };
  const named = target.options.authServerMetadataUrl;
  if (named !== undefined) {
    const metadata = await metadataAt(named, signal);
    return { ...known, issuer: metadata.issuer, metadata, outage: undefined };
  }
  const issuer = found?.authority ?? new URL('/', target.url).href;
  const metadata = await findMetadata(issuer, signal);
  if (!metadata && outage) throw outage;
  return { ...known, issuer: metadata?.issuer ?? issuer, metadata, outage };
}

/** The first document that `read` accepts. Many servers answer any unknown path with a page or an error. */
async function firstOf<T>(
  urls: readonly URL[],
  read: (body: JsonObject, url: URL) => T | undefined,
  init: RequestInit,
  role?: string,
): Promise<{ found?: T; outage?: Outage }> {
  let outage: Outage | undefined;
  for (const url of urls) {
    try {
      const reply = await request(url, { headers, ...init }, role);
      const found = reply.status < 300 && reply.body ? read(reply.body, url) : undefined;
      if (found !== undefined) return { found };
      outage ??= outageOf(reply);
    } catch (error) {
      if (!(error instanceof Outage)) throw error;
      return { outage: error };
    }
  }
  return { outage };
}

function findResource(
  { url, challenge }: Target,
  signal: AbortSignal | undefined,
): Promise<{ found?: ResourceMetadata; outage?: Outage }> {
  const { origin, pathname, search } = new URL(url);
  const root = `${origin}/.well-known/oauth-protected-resource`;
  const usual = [...new Set([root + pathname.replace(/\/$/, '') + search, root])].map(
    (href) => new URL(href),
  );
  const urls = challenge.resourceMetadataUrl ? [challenge.resourceMetadataUrl] : usual;
  return firstOf(urls, readResource, { signal }, 'server');
}

function resourceOf(url: string, { resources = [] }: Partial<ResourceMetadata> = {}): string {
  const { origin, pathname } = new URL(url);
  // The query is left out because it can hold a key, and this goes into the browser's address bar.
  const own = pathname === '/' ? origin : origin + pathname;
  if (resources.length === 0) return own;
  const match = resources.find(
    (resource) =>
      URL.canParse(resource) &&
      checkResourceAllowed({ requestedResource: url, configuredResource: resource }),
  );
  if (match !== undefined) return match;
  throw new Failure(
    `The server asks for a sign-in to ${oneLine(resources.join(', '), 200)}, which is not ${own}. If that is the server you mean, put it in "url".`,
    { field: ['url'] },
  );
}

async function findMetadata(issuer: string, signal?: AbortSignal): Promise<OAuthMetadata | undefined> {
  const faults: string[] = [];
  const read = (body: JsonObject, url: URL): OAuthMetadata | undefined => {
    const metadata = readMetadata(body, url);
    const address = oneLine(url.href, 300);
    if (typeof metadata !== 'string') {
      if (isSameIssuer(metadata.issuer, issuer)) return metadata;
      faults.push(
        `The authorization server ${oneLine(issuer, 200)} calls itself ${oneLine(metadata.issuer, 200)}, so Patchbay does not sign in there. If you trust it, set "oauth.authServerMetadataUrl" to ${address}`,
      );
    } else if (['issuer', 'authorization_endpoint', 'token_endpoint'].some((field) => field in body)) {
      faults.push(
        `The metadata at ${address} has no usable "${metadata}". Tell the server's owner, or name other metadata in "oauth.authServerMetadataUrl".`,
      );
    }
    return undefined;
  };
  const urls = buildDiscoveryUrls(issuer).map(({ url }) => url);
  const { found, outage } = await firstOf(urls, read, { signal });
  if (found) return found;
  if (faults[0] !== undefined) throw new Failure(faults[0], { field: ['url'] });
  if (outage) throw outage;
  return undefined;
}

/** The user has named this document, so its issuer is taken as it is. */
async function metadataAt(address: string, signal?: AbortSignal): Promise<OAuthMetadata> {
  const urls = URL.canParse(address) ? [new URL(address)] : [];
  const { found, outage } = await firstOf(urls, readMetadata, { signal, redirect: 'follow' });
  if (outage) throw outage;
  if (typeof found === 'object') return found;
  const lack = found === undefined ? '' : ` (it has no usable "${found}")`;
  throw new Failure(
    `"oauth.authServerMetadataUrl" does not lead to the metadata of an authorization server${lack}. Check the address.`,
    { field: ['oauth', 'authServerMetadataUrl'] },
  );
}
