import { hasStrings, isArray, isObject, stringsOf } from '../../json';

/** One item of Claude Code's `allowedMcpServers` or `deniedMcpServers`. */
export type ServerMatcher =
  { kind: 'name'; name: string } | { kind: 'command'; words: string[] } | { kind: 'url'; pattern: string };

function matchersIn(item: unknown): ServerMatcher[] {
  if (typeof item === 'string') return [{ kind: 'name', name: item }];
  if (!isObject(item)) return [];
  const matchers: ServerMatcher[] = [];
  if (item.serverCommand !== undefined)
    matchers.push({ kind: 'command', words: stringsOf(item.serverCommand) });
  if (hasStrings(item, 'serverUrl')) matchers.push({ kind: 'url', pattern: item.serverUrl });
  if (hasStrings(item, 'serverName')) matchers.push({ kind: 'name', name: item.serverName });
  return matchers;
}

/** Undefined where the key is missing. Any other value is a list, so a mistake in the allowed servers allows no more. */
export function serverListOf(value: unknown): ServerMatcher[] | undefined {
  if (value === undefined || value === null) return undefined;
  return (isArray(value) ? value : [value]).flatMap(matchersIn);
}
