// Claude Code's `allowedMcpServers` and `deniedMcpServers`. Claude Code joins the allowed servers of all files.
// Here a server must be on the list of each, so that a repository cannot add to the user's.
import type { Config } from '../config/assemble';
import { placesOf, type Definition } from '../config/entries/definition';
import { expandVariables } from '../config/entries/variables';
import type { ServerMatcher } from '../config/sources/server-lists';
import { ownEnvironment } from '../config/sources/settings-env';
import { serves } from '../config/sources/source';
import { variableScopeOf } from '../config/variable-scope';
import type { Machine } from '../config/workspace';
import { matchesUrlPattern } from './url-pattern';
import { matchesWildcard } from './wildcard';

export interface ListedServer {
  name: string;
  /** Without one, only its name is known. */
  definition?: Definition;
}

export interface ListRefusal {
  reason: string;
  /** False where the list names commands or URLs, and the server's is not known. */
  isCertain: boolean;
}

/** A repository's values fill in its entry, and must not bend the lists. */
type Expand = Record<'inEntry' | 'inList', (text: string) => string>;

function matches(matcher: ServerMatcher, { name, definition }: ListedServer, expand: Expand): boolean {
  const entry = definition?.entry;
  if (matcher.kind === 'name') return matcher.name === name;
  if (entry?.type !== 'stdio')
    return (
      matcher.kind === 'url' &&
      !!entry &&
      matchesUrlPattern(expand.inList(matcher.pattern), expand.inEntry(entry.url))
    );
  const words = [entry.command, ...entry.args].map(expand.inEntry);
  return (
    matcher.kind === 'command' && JSON.stringify(matcher.words.map(expand.inList)) === JSON.stringify(words)
  );
}

/** A denied URL also counts as plain text, which covers `*.example.com` and a URL that holds an unset variable. */
function isDenied(matcher: ServerMatcher, server: ListedServer, expand: Expand): boolean {
  const entry = server.definition?.entry;
  if (matches(matcher, server, expand)) return true;
  if (matcher.kind !== 'url' || !entry || entry.type === 'stdio') return false;
  const pattern = expand.inList(matcher.pattern);
  return pattern.includes('://')
    ? matchesWildcard(pattern, expand.inEntry(entry.url))
    : matchesUrlPattern(`*://${pattern}`, expand.inEntry(entry.url));
}

/** Anyone can give an entry any name. So where a list has commands or URLs, a server of that kind must match one. */
function isAllowed(list: readonly ServerMatcher[], server: ListedServer, expand: Expand): boolean {
  const type = server.definition?.entry?.type;
  const ownKind = type && (type === 'stdio' ? 'command' : 'url');
  const ofOwnKind = list.filter(({ kind }) => kind === ownKind);
  return (ofOwnKind.length > 0 ? ofOwnKind : list).some((matcher) => matches(matcher, server, expand));
}

/** Why the lists keep the server from running, if they do. */
export function refusalByLists(
  server: ListedServer,
  config: Config,
  machine: Machine,
): ListRefusal | undefined {
  const { definition } = server;
  const expand: Expand = {
    inEntry: (text) =>
      definition && text.includes('${')
        ? expandVariables(text, variableScopeOf(definition, config, machine))
        : text,
    inList(text) {
      if (!definition || !text.includes('${')) return text;
      const { source, entry } = definition;
      const places = placesOf(source, config.workspace.folders, machine.home);
      const env = ownEnvironment(source, config, machine.env);
      return expandVariables(text, { places, env, remote: entry?.type !== 'stdio' });
    },
  };
  const files = config.claude.filter(({ source }) => serves(definition?.source, source.folder));
  const denying = files.find(({ deniedServers }) =>
    deniedServers.some((each) => isDenied(each, server, expand)),
  );
  if (denying)
    return { reason: `It is listed under "deniedMcpServers" in ${denying.source.path}.`, isCertain: true };
  const limiting = files.find(
    ({ allowedServers }) => allowedServers && !isAllowed(allowedServers, server, expand),
  );
  if (!limiting) {
    const unchecked =
      server.definition &&
      !server.definition.entry &&
      files.find(({ deniedServers }) => deniedServers.some(({ kind }) => kind !== 'name'));
    if (!unchecked) return undefined;
    const reason = `It has an entry that Patchbay cannot read, and may be listed under "deniedMcpServers" in ${unchecked.source.path}.`;
    return { reason, isCertain: false };
  }
  return {
    reason: `It is not listed under "allowedMcpServers" in ${limiting.source.path}.`,
    isCertain: !!server.definition?.entry || !limiting.allowedServers?.some(({ kind }) => kind !== 'name'),
  };
}
