import { fingerprint, isObject, type JsonObject } from '../../json';
import type { OAuthOptions, RemoteEntry, StdioEntry } from './entry';

/** The version of the fingerprints that are made now. */
export const fingerprintVersion = 2;

/**
 * The version of the fingerprint that first covered each field. A new field gets a new version, and no number
 * here ever changes. An approval is checked against the fields of its own version, so it stays valid when
 * Patchbay learns to read a key that the file had all along. A field that lets a server do more than it could
 * without it must not pass unseen like that: give it version 1, which changes only the entries that use it.
 */
const entryFields: Record<keyof StdioEntry | keyof RemoteEntry, number> = {
  type: 1,
  command: 1,
  args: 1,
  env: 1,
  cwd: 1,
  envFile: 1,
  url: 1,
  headers: 1,
  headersHelper: 1,
  oauth: 1,
  timeout: 1,
  alwaysLoad: 1,
  disabled: 1,
  repositoryEnv: 1,
  envFileValues: 1,
  tools: 2,
  excludeTools: 2,
  flatOauth: 2,
  // An approval keeps these apart, so that a tighter sandbox needs no new one.
  sandboxEnabled: Infinity,
  sandbox: Infinity,
};

const oauthFields: Record<keyof OAuthOptions, number> = {
  clientId: 1,
  callbackPort: 1,
  authServerMetadataUrl: 1,
  scopes: 1,
};

function covered(data: object, fields: Record<string, number>, version: number): JsonObject {
  return Object.fromEntries(Object.entries(data).filter(([field]) => (fields[field] ?? Infinity) <= version));
}

/** The fingerprint that is stored about an entry. A record that names no version has version 1. */
export function entryFingerprint(entry: object | undefined, version = 1): string {
  if (!entry) return fingerprint(entry);
  const fields = covered(entry, entryFields, version);
  if (isObject(fields.oauth)) fields.oauth = covered(fields.oauth, oauthFields, version);
  return fingerprint(fields);
}
