import { distance } from 'fastest-levenshtein';
import type { CatalogTool } from '../catalog/tool';
import type { Policy } from '../permissions/policy';
import type { SearchIndex } from '../search/search-index';
import { selectedNames } from '../search/select';
import type { ServerManager } from '../servers/manager';
import { inTurns } from '../turns';
import { isShownTo, type Caller } from './call';

function hasShortName({ server, name, prefix }: CatalogTool, short: string): boolean {
  return (
    short.endsWith(name) &&
    ['', `${server}/`, `${prefix}_`, `${prefix}__`].includes(short.slice(0, short.length - name.length))
  );
}

/** The tools that are on offer: those of every usable server, less the denied ones. */
export class Toolbox {
  private cached: { revision: string; tools: CatalogTool[] } | undefined;
  private index: { tools: CatalogTool[]; built: Promise<SearchIndex<CatalogTool>> } | undefined;

  constructor(
    private readonly servers: ServerManager,
    private readonly policy: Policy,
  ) {}

  /** The same array for as long as the same tools are on offer. */
  get offered(): CatalogTool[] {
    const revision = `${this.servers.revision}.${this.policy.revision}`;
    if (this.cached?.revision === revision) return this.cached.tools;
    const before = this.cached?.tools;
    const now = this.servers.all
      .filter((server) => !server.block)
      .flatMap((server) => server.tools.filter((tool) => !this.policy.isHidden(server, tool)));
    const tools =
      before?.length === now.length && now.every((tool, index) => tool === before[index]) ? before : now;
    this.cached = { revision, tools };
    return tools;
  }

  /** What is on offer once every usable server that had no catalogue has been listed. */
  async complete(): Promise<CatalogTool[]> {
    await this.policy.readingAhead;
    await this.servers.listUnlisted((server) => !this.policy.deniesServer(server));
    return this.offered;
  }

  /** Best first. `select:a,b` fetches tools by name, however many. */
  async search(query: string, limit: number, caller?: Caller): Promise<CatalogTool[]> {
    const tools = await this.complete();
    const names = selectedNames(query);
    if (names) return [...new Set((await inTurns(names, (name) => this.named(name, caller))).flat())];
    // The index is built when it is first needed, so any number of changes in a row cost one rebuild.
    if (this.index?.tools !== tools)
      this.index = {
        tools,
        built: import('../search/search-index').then(({ SearchIndex }) => SearchIndex.build(tools)),
      };
    return (await this.index.built).search(query, limit, (tool) => isShownTo(caller, tool));
  }

  /** The tools that a full or short name stands for. */
  named(name: string, caller?: Caller): CatalogTool[] {
    const exact = this.offered.filter((tool) => tool.fullName === name);
    const tools = exact.length > 0 ? exact : this.offered.filter((tool) => hasShortName(tool, name));
    return tools.filter((tool) => isShownTo(caller, tool));
  }

  /** Full names that the caller may have meant. */
  async suggest(name: string, caller?: Caller): Promise<string[]> {
    const wanted = name.slice(0, 200);
    const found = await this.search(wanted.replace(/^mcp__/, '').replaceAll('_', ' '), 4, caller);
    const names = this.offered.flatMap((tool) => (isShownTo(caller, tool) ? tool.fullName : []));
    const distances = await inTurns(names, (each) => distance(wanted, each));
    const least = distances.reduce((a, b) => Math.min(a, b), Infinity);
    const nearest = least <= 4 ? [names[distances.indexOf(least)] ?? []].flat() : [];
    return [...new Set([...nearest, ...found.map((tool) => tool.fullName)])];
  }
}
