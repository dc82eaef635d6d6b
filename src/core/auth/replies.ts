// Each reader takes only the fields that Patchbay uses, so a slip in any other field cannot stop a sign-in.
import type { OAuthClientInformationFull, OAuthMetadata, OAuthTokens } from '@modelcontextprotocol/client';
import { stringsOf, type JsonObject } from '../json';

const maxValueLength = 64 * 1024;

/** A null or an empty text stands for a field that is left out, and an id may come as a number. */
function textOf(value: unknown): string | undefined {
  const text = typeof value === 'string' ? value.trim() : Number.isSafeInteger(value) ? String(value) : '';
  return text === '' || text.length > maxValueLength ? undefined : text;
}

/** A list of words, which may come as one text with spaces. */
function wordsOf(value: unknown): string[] | undefined {
  const words = stringsOf(value).flatMap((text) => text.match(/\S+/g) ?? []);
  return words.length > 0 ? words : undefined;
}

/** With a `base`, a path counts as an address too. */
function webAddressOf(value: unknown, base?: URL): string | undefined {
  const text = textOf(value);
  if (text === undefined) return undefined;
  if (text.startsWith('/') && base && URL.canParse(text, base.href)) return new URL(text, base).href;
  return /^https?:\/\//i.test(text) && URL.canParse(text) ? text : undefined;
}

export function readTokens(body: JsonObject): OAuthTokens | undefined {
  const access_token = textOf(body.access_token);
  // It has to fit in a header.
  if (access_token === undefined || /[^ -~]/.test(access_token)) return undefined;
  return {
    access_token,
    token_type: textOf(body.token_type) ?? 'Bearer',
    refresh_token: textOf(body.refresh_token),
    scope: wordsOf(body.scope)?.join(' '),
  };
}

export function readClient(body: JsonObject): OAuthClientInformationFull | undefined {
  const client_id = textOf(body.client_id);
  if (client_id === undefined) return undefined;
  const client_secret = textOf(body.client_secret);
  const token_endpoint_auth_method = client_secret ? textOf(body.token_endpoint_auth_method) : 'none';
  return { client_id, client_secret, token_endpoint_auth_method, redirect_uris: [] };
}

/** The metadata of an authorization server, from `url`, or else the name of the field that it lacks. */
export function readMetadata(body: JsonObject, url: URL): OAuthMetadata | string {
  const issuer = textOf(body.issuer);
  const authorization_endpoint = webAddressOf(body.authorization_endpoint, url);
  const token_endpoint = webAddressOf(body.token_endpoint, url);
  if (issuer === undefined) return 'issuer';
  if (authorization_endpoint === undefined) return 'authorization_endpoint';
  if (token_endpoint === undefined) return 'token_endpoint';
  const sendsIssuer = body.authorization_response_iss_parameter_supported;
  return {
    issuer,
    authorization_endpoint,
    token_endpoint,
    registration_endpoint: webAddressOf(body.registration_endpoint, url),
    revocation_endpoint: webAddressOf(body.revocation_endpoint, url),
    response_types_supported: wordsOf(body.response_types_supported) ?? ['code'],
    scopes_supported: wordsOf(body.scopes_supported),
    code_challenge_methods_supported: wordsOf(body.code_challenge_methods_supported)?.map((method) =>
      method.toUpperCase(),
    ),
    token_endpoint_auth_methods_supported: wordsOf(body.token_endpoint_auth_methods_supported),
    authorization_response_iss_parameter_supported: sendsIssuer === true || sendsIssuer === 'true',
  };
}

/** What an MCP server says of itself. */
export interface ResourceMetadata {
  resources: string[];
  authority: string | undefined;
  scopes: string[];
}

export function readResource(body: JsonObject): ResourceMetadata | undefined {
  const resources = stringsOf(body.resource).flatMap((value) => textOf(value) ?? []);
  const authority = stringsOf(body.authorization_servers)
    .map((value) => webAddressOf(value))
    .find((address) => address !== undefined);
  if (resources.length === 0 && authority === undefined) return undefined;
  return { resources, authority, scopes: wordsOf(body.scopes_supported) ?? [] };
}
