import { matchesWildcard } from './wildcard';

const patternParts = /^([^/:]*):\/\/(\[[^\]]*\]|[^/:]*)(?::([^/]*))?(\/.*)?$/s;
const defaultPorts: Record<string, string> = { http: '80', ws: '80', https: '443', wss: '443' };

const foldHost = (host: string): string => host.toLowerCase().replace(/\.$/, '');

/**
 * Whether a URL fits a `serverUrl` pattern. Each part is compared by itself, so that the `*` of
 * `https://*.example.com` cannot stand for `evil.test/`.
 */
export function matchesUrlPattern(pattern: string, address: string): boolean {
  if (/^\*+$/.test(pattern)) return true;
  const [, scheme, host, port, path] = patternParts.exec(pattern.trim()) ?? [];
  if (scheme === undefined || host === undefined || !URL.canParse(address)) return false;
  const url = new URL(address);
  const ownScheme = url.protocol.slice(0, -1);
  const fitsPort =
    port === undefined
      ? url.port === '' || host.includes('*')
      : matchesWildcard(port, url.port || (defaultPorts[ownScheme] ?? ''));
  return (
    fitsPort &&
    matchesWildcard(scheme.toLowerCase(), ownScheme) &&
    matchesWildcard(foldHost(host), foldHost(url.hostname)) &&
    (path === undefined || matchesWildcard(path, url.pathname + url.search))
  );
}
