// From an agent's name for a tool, back to the servers that could have given it.
import type { Definition } from '../../config/entries/definition';
import type { Entry } from '../../config/entries/entry';
import { gatewayName, normaliseName } from '../../config/entries/names';
import { distinct } from '../../json';
import { toolNames } from '../../llm/tool-names';
import type { Listing } from '../listings';
import type { EntryFile } from './agent-entries';
import { dialects, isNameOf, localPrefixesIn, localTitleOf, type Dialect } from './dialects';
import type { HookEvent } from './protocol';

export interface AgentServer {
  name: string;
  /** Undefined for one that is in no file of ours, such as a plugin's. */
  definition: Definition | undefined;
  listing?: Listing;
}

/** One way to read a name. */
export interface Meaning {
  dialect: Dialect;
  server: AgentServer;
  /** What stands before the tool in the name. */
  prefix: string;
  /** The listed tools that have this name. Without any, the tool has to be guessed from the name. */
  tools: string[];
  /** Nothing speaks for this server but that its title is not known. Its rules can only ask. */
  isUnconfirmed?: boolean;
}

export interface Surroundings {
  files: readonly EntryFile[];
  listingOf: (definition: Definition) => Listing | undefined;
  /** The servers that rules and lists spell out, whether or not there is an entry. */
  namedServers: readonly string[];
}

const { claude, copilot, local } = dialects;
/** Copilot brings it along. */
const builtIn: AgentServer = { name: 'github-mcp-server', definition: undefined };

function meaningOf(name: string, dialect: Dialect, server: AgentServer, prefix: string): Meaning {
  const listed = Object.keys(server.listing?.tools ?? {});
  const tools = listed.filter((tool) => isNameOf(name, prefix + dialect.spellTool(tool), dialect));
  return { dialect, server, prefix, tools };
}

/** The Local harness runs namesakes side by side. The other two take the first entry of a name. */
function definitionsFor(dialect: Dialect, files: readonly EntryFile[]): Definition[] {
  const isRead = ({ readers }: EntryFile): boolean => readers.includes(dialect.id);
  const own = files.filter(isRead).flatMap(({ definitions }) => definitions);
  const all = [...own, ...files.filter((file) => !isRead(file)).flatMap(({ definitions }) => definitions)];
  const firsts = new Map<string, Definition[]>();
  return all.filter((definition, index) => {
    const { name, source } = definition;
    const earlier = firsts.get(name) ?? [];
    const isHidden = earlier.some(
      ({ entry, source: { folder } }) => entry && (source.folder === undefined || source.folder === folder),
    );
    firsts.set(name, [...earlier, definition]);
    return !isHidden || (dialect === local && index < own.length);
  });
}

/** Two entries with the same result probably run one program, and so have one title. */
function programOf(entry: Entry | undefined): string | undefined {
  if (entry?.type !== 'stdio')
    return (
      entry && /([^./:@]+\.)?[^./:@]+(?=(?::\d*)?(?:[/?]|$))/.exec(entry.url.replace(/^\w+:\/\//, ''))?.[0]
    );
  return `${entry.command} ${entry.args.find((word) => !word.startsWith('-'))?.replace(/(?<=.)(?:@|==).*/, '') ?? ''}`;
}

class NameReader {
  private readonly name: string;

  constructor(
    private readonly event: HookEvent,
    private readonly around: Surroundings,
  ) {
    this.name = event.toolName;
  }

  read(): Meaning[] {
    const ofEntries = [claude, copilot, local].flatMap((dialect) => this.ofEntries(dialect));
    const exact = ofEntries.filter(({ tools }) => tools.length > 0);
    // A listed server that lacks the tool is meant only if no other has it.
    const found = ofEntries.filter(
      ({ tools, server }) => tools.length > 0 || !server.listing || exact.length === 0,
    );
    const isGateway = [claude, copilot, local].some((dialect) => this.gatewayPrefix(dialect) !== undefined);
    const named = exact.length > 0 ? [] : this.ofNamedServers(found, isGateway);
    const meanings = [...found, ...named];
    const strangers = meanings.length > 0 || isGateway ? [] : this.ofStrangers();
    return [...meanings, ...strangers, ...(this.mayBeLocal(found) ? this.ofUnknownTitles(exact) : [])];
  }

  private serverOf(definition: Definition): AgentServer {
    return { name: definition.name, definition, listing: this.around.listingOf(definition) };
  }

  private meaningsUnder(label: string, dialect: Dialect, server: () => AgentServer): Meaning[] {
    const prefix = dialect.prefixIn(this.name, label);
    return prefix === undefined ? [] : [meaningOf(this.name, dialect, server(), prefix)];
  }

  private ofEntries(dialect: Dialect): Meaning[] {
    if (dialect === local && !this.event.isFromLocalHarness && this.isClaudeShaped) return [];
    if (dialect === local && localPrefixesIn(this.name).length === 0) return [];
    const definitions = definitionsFor(dialect, this.around.files);
    const byName = definitions.flatMap((each) =>
      this.meaningsUnder(each.name, dialect, () => this.serverOf(each)),
    );
    if (dialect === claude) return byName;
    if (dialect === copilot) return [...byName, ...this.meaningsUnder(builtIn.name, dialect, () => builtIn)];
    const byTitle = definitions
      .map((each) => this.serverOf(each))
      .flatMap((server) =>
        server.listing?.title ? this.meaningsUnder(server.listing.title, local, () => server) : [],
      );
    // The editor falls back on the entry's name, and many a title is that name anyway.
    return [...byTitle, ...byName.filter(({ server }) => byTitle.length === 0 || !server.listing?.title)];
  }

  /** `mcp__github` is no rule on the entry `github-enterprise`, so an entry that explains more of the name wins. */
  private ofNamedServers(ofEntries: readonly Meaning[], isGateway: boolean): Meaning[] {
    const explained = Math.max(
      isGateway ? `mcp__${gatewayName}__`.length : 0,
      ...ofEntries.map(({ prefix }) => prefix.length),
    );
    const known = new Set(
      this.around.files.flatMap(({ definitions }) => definitions.map(({ name }) => name)),
    );
    return this.around.namedServers
      .filter((name) => !known.has(name))
      .flatMap((name) =>
        [claude, copilot, local].flatMap((dialect) =>
          this.meaningsUnder(name, dialect, () => ({ name, definition: undefined })),
        ),
      )
      .filter(({ prefix }) => prefix.length > explained);
  }

  /** A server that no file names is still under a rule such as `mcp__*`. Copilot's names do not show that they are MCP's. */
  private ofStrangers(): Meaning[] {
    const stranger = (dialect: Dialect, prefix: string, name: string): Meaning =>
      meaningOf(this.name, dialect, { name, definition: undefined }, prefix);
    const [prefix, name] = /^mcp__(.+?)__(?=.)/s.exec(this.name) ?? [];
    if (prefix !== undefined && name !== undefined && !this.event.isFromLocalHarness)
      return [stranger(claude, prefix, name)];
    return localPrefixesIn(this.name).map((each) => stranger(local, each, each.slice('mcp_'.length, -1)));
  }

  /**
   * The Local harness could have given any name to a server whose title we do not know. That doubt is set
   * aside where listed servers or the gateway account for the name, except for another entry of the same program.
   */
  private ofUnknownTitles(exact: readonly Meaning[]): Meaning[] {
    const titled = exact.filter(({ dialect, server }) => dialect === local && server.listing?.title);
    const accounted = distinct(titled, ({ server }) => [server.name, server.definition?.source.path]);
    const isAccountedFor =
      this.isToolOfGateway ||
      accounted.some(
        ({ prefix, server }) =>
          prefix === `mcp_${localTitleOf(server.listing?.title ?? '')}_` ||
          Number(/(\d)_$/.exec(prefix)?.[1]) <= accounted.length,
      );
    const programs = accounted.map(({ server }) => programOf(server.definition?.entry));
    return this.around.files
      .filter(({ readers }) => readers.includes('local'))
      .flatMap(({ definitions }) => definitions.map((each) => this.serverOf(each)))
      .flatMap((server) => {
        const meanings = localPrefixesIn(this.name).map((prefix) =>
          meaningOf(this.name, local, server, prefix),
        );
        // A listed server may have changed its title since.
        if (server.listing?.title)
          return isAccountedFor ? [] : meanings.filter(({ tools }) => tools.length > 0);
        return !isAccountedFor || programs.includes(programOf(server.definition?.entry)) ? meanings : [];
      })
      .map((meaning) => ({ ...meaning, isUnconfirmed: true }));
  }

  private get isClaudeShaped(): boolean {
    return /^mcp__[^_].*__./s.test(this.name);
  }

  private mayBeLocal(found: readonly Meaning[]): boolean {
    return (
      this.event.isFromLocalHarness ||
      (!this.isClaudeShaped && found.every(({ dialect }) => dialect === local))
    );
  }

  /** A numbered prefix does not count: it shows that two servers have the gateway's title. */
  private gatewayPrefix(dialect: Dialect): string | undefined {
    const prefix = dialect.prefixIn(this.name, gatewayName);
    return prefix === undefined || /\d/.test(prefix) ? undefined : prefix;
  }

  private get isToolOfGateway(): boolean {
    const prefix = this.gatewayPrefix(local);
    if (prefix === undefined) return false;
    const tool = this.name.slice(prefix.length);
    return (
      Object.values<string>(toolNames).includes(`${gatewayName}_${tool}`) ||
      this.around.files.some(({ definitions }) =>
        definitions.some(({ name }) => tool.startsWith(`${normaliseName(name)}_`)),
      )
    );
  }
}

/** Every way to read the name, the likeliest first. None for a tool that is not MCP's, or is only the gateway's. */
export function meaningsOf(event: HookEvent, around: Surroundings): Meaning[] {
  return new NameReader(event, around).read();
}
