// From an agent's name for a tool, back to the servers that could have given it.
import { gatewayName, normaliseName } from '../../config/entries/names';
import { toolNames } from '../../llm/tool-names';
import { dialects, localPrefixesIn, type Dialect } from './dialects';
import { isListed, meaningOf, type AgentServer, type KnownServer, type Meaning } from './meaning';
import type { HookEvent } from './protocol';
import { meaningsUnderUnknownTitles } from './unknown-titles';

const { claude, copilot, local } = dialects;
/** Copilot brings it along. */
const builtIn: AgentServer = { name: 'github-mcp-server' };

function meaningsUnder(label: string, name: string, dialect: Dialect, server: AgentServer): Meaning[] {
  const prefix = dialect.prefixIn(name, label);
  return prefix === undefined ? [] : [meaningOf(name, dialect, server, prefix)];
}

/**
 * Of several entries of one name, an agent runs the first in the files that it reads, and the Local harness runs
 * all of those. An entry in another file counts last, since the editor may have passed it on. A repository's entry
 * does not hide the user's, which the agent runs where it does not trust the repository.
 */
function serversRunBy(dialect: Dialect, servers: readonly KnownServer[]): KnownServer[] {
  const isRead = ({ readers }: KnownServer): boolean => readers.includes(dialect.id);
  const hides = (
    { definition: first }: KnownServer,
    { definition: { name, source } }: KnownServer,
  ): boolean =>
    first.name === name &&
    !!first.entry &&
    (source.shared || !first.source.shared) &&
    [undefined, first.source.folder].includes(source.folder);
  const inOrder = [...servers.filter(isRead), ...servers.filter((server) => !isRead(server))];
  return inOrder.filter(
    (server, index) =>
      (dialect === local && isRead(server)) || !inOrder.slice(0, index).some((first) => hides(first, server)),
  );
}

function meaningsOfEntries(name: string, dialect: Dialect, all: readonly KnownServer[]): Meaning[] {
  const servers: AgentServer[] = [...serversRunBy(dialect, all), ...(dialect === copilot ? [builtIn] : [])];
  const byName = servers.flatMap((server) => meaningsUnder(server.name, name, dialect, server));
  if (dialect !== local) return byName;
  const byTitle = servers.flatMap((server) =>
    server.listing?.title ? meaningsUnder(server.listing.title, name, local, server) : [],
  );
  // The editor falls back on the entry's name, and many a title is that name anyway.
  return [...byTitle, ...byName.filter(({ server }) => byTitle.length === 0 || !server.listing?.title)];
}

/** A server that no file names is still under a rule such as `mcp__*`. Copilot's names do not show that they are MCP's. */
function meaningsOfStrangers({ toolName, isFromLocalHarness }: HookEvent): Meaning[] {
  const [prefix, name] = /^mcp__(.+?)__(?=.)/s.exec(toolName) ?? [];
  if (prefix !== undefined && name !== undefined && !isFromLocalHarness)
    return [meaningOf(toolName, claude, { name }, prefix)];
  return localPrefixesIn(toolName).map((each) =>
    meaningOf(toolName, local, { name: each.slice('mcp_'.length, -1) }, each),
  );
}

/** A numbered prefix does not count: it shows that two servers have the gateway's title. */
function gatewayPrefixIn(name: string, dialect: Dialect): string | undefined {
  const prefix = dialect.prefixIn(name, gatewayName);
  return prefix === undefined || /\d/.test(prefix) ? undefined : prefix;
}

function isLocalToolOfGateway(name: string, servers: readonly KnownServer[]): boolean {
  const prefix = gatewayPrefixIn(name, local);
  if (prefix === undefined) return false;
  const tool = name.slice(prefix.length);
  return (
    Object.values<string>(toolNames).includes(`${gatewayName}_${tool}`) ||
    servers.some((server) => tool.startsWith(`${normaliseName(server.name)}_`))
  );
}

/** A server that a rule or a list spells out, whether or not it has an entry. */
export interface NamedServer {
  name: string;
  /** Whether every rule on it names some of its tools, and not all. */
  isPartlyRestricted: boolean;
}

/**
 * Every way to read the name, the likeliest first. None for a tool that is not MCP's, or is only the gateway's.
 */
export function meaningsOf(
  event: HookEvent,
  servers: readonly KnownServer[],
  namedInRules: readonly NamedServer[],
): Meaning[] {
  const { toolName: name, isFromLocalHarness } = event;
  const mayBeLocal = isFromLocalHarness || !/^mcp__[^_].*__./s.test(name);
  const spoken =
    mayBeLocal && localPrefixesIn(name).length > 0 ? [claude, copilot, local] : [claude, copilot];

  const ofEntries = spoken.flatMap((dialect) => meaningsOfEntries(name, dialect, servers));
  const isOnSomeList = ofEntries.some(isListed);
  // A listed server that lacks the tool is meant only if no other has it.
  const found = ofEntries.filter((each) => isListed(each) || !each.server.listing || !isOnSomeList);

  // `mcp__github` is no rule on the entry `github-enterprise`, so what explains more of the name wins.
  const ofGateway = spoken.flatMap((dialect) => gatewayPrefixIn(name, dialect) ?? []);
  const explained = [...ofGateway, ...found.map(({ prefix }) => prefix)];
  const withoutEntry = isOnSomeList
    ? []
    : namedInRules.map((each) => each.name).filter((each) => !servers.some((s) => s.name === each));
  const ofRules = withoutEntry
    .flatMap((each) => spoken.flatMap((dialect) => meaningsUnder(each, name, dialect, { name: each })))
    .filter(({ prefix }) => explained.every(({ length }) => prefix.length > length));

  const ofStrangers = explained.length + ofRules.length === 0 ? meaningsOfStrangers(event) : [];
  const isLocal = isFromLocalHarness || (mayBeLocal && found.every(({ dialect }) => dialect === local));
  // The editor also runs servers from files that we do not read. A rule on all of one would ask about every name.
  const inEditor = servers.filter(({ readers }) => readers.includes(local.id));
  const elsewhere = namedInRules.filter(
    (each) => each.isPartlyRestricted && !inEditor.some((server) => normaliseName(server.name) === each.name),
  );
  const unconfirmed = isLocal
    ? meaningsUnderUnknownTitles(
        name,
        [...inEditor, ...elsewhere],
        found,
        isLocalToolOfGateway(name, servers),
      )
    : [];
  return [...found, ...ofRules, ...ofStrangers, ...unconfirmed];
}
