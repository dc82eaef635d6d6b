import { setTimeout as delay } from 'node:timers/promises';
import type { CatalogTool } from '../catalog/tool';
import type { ServerSnapshot } from '../servers/snapshot';
import { atOnce, type Steps } from '../steps';
import { runSteps } from '../turns';
import { namedTools } from './listing';
import type { Needs } from './needs';

/**
 * How long `tools/list` waits for servers that have no catalogue yet. Slower ones are announced later by
 * `list_changed`.
 */
const maxWaitMilliseconds = 3000;

/**
 * Which tool each gateway name stands for. A name is never given to a second tool, since a model may still
 * hold the old list and VS Code remembers by name what the user allowed.
 */
export class Directory {
  private readonly owners = new Map<string, { serverKey: string; tool: CatalogTool }>();
  private current: { servers: readonly ServerSnapshot[]; named: Map<string, CatalogTool> } | undefined;
  private waiting: Promise<unknown> | undefined;

  constructor(private readonly patchbay: Needs) {}

  /**
   * Lists the servers that have no catalogue. Concurrent requests share one wait, so a slow server delays them
   * only once.
   */
  async catchUp(): Promise<void> {
    await (this.waiting ??= Promise.race([
      this.patchbay.toolbox.listAll({ caller: 'gateway' }).finally(() => (this.waiting = undefined)),
      delay(maxWaitMilliseconds, undefined, { ref: false }),
    ]));
    await this.nameAhead();
  }

  /** Does the work of `assignNames` in turns of the event loop. */
  async nameAhead(): Promise<void> {
    await runSteps(this.name());
  }

  /** The current full name of the tool that has or had this gateway name, whether or not it may be called. */
  resolve(name: string): string | undefined {
    this.assignNames();
    const owner = this.owners.get(name);
    const server = owner && this.patchbay.servers.find(owner.serverKey);
    if (!owner || !server) return undefined;
    // An edited entry has no catalogue until it starts again, and the call will start it.
    if (!server.catalog && server.prefix === owner.tool.prefix) return owner.tool.fullName;
    return server.tools.find((tool) => tool.name === owner.tool.name)?.fullName;
  }

  /** Each tool under its name. */
  assignNames(): Map<string, CatalogTool> {
    return atOnce(this.name());
  }

  private *name(): Steps<Map<string, CatalogTool>> {
    const { all } = this.patchbay.servers;
    const { current } = this;
    if (
      current?.servers.length === all.length &&
      all.every((server, index) => server === current.servers[index])
    )
      return current.named;
    const keys = new Map(all.map((server) => [server.id, server.key]));
    const named = yield* namedTools(this.patchbay, (name, tool) => {
      const owner = this.owners.get(name);
      return (
        owner !== undefined && (owner.serverKey !== keys.get(tool.serverId) || owner.tool.name !== tool.name)
      );
    });
    // Names that were given out in the meantime must stand.
    if (this.current !== current) return yield* this.name();
    for (const [name, tool] of named)
      this.owners.set(name, { serverKey: keys.get(tool.serverId) ?? '', tool });
    this.current = { servers: all, named };
    return named;
  }
}
