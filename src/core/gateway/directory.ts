import { setTimeout as delay } from 'node:timers/promises';
import type { CatalogTool } from '../catalog/tool';
import { entryKey } from '../config/entries/definition';
import type { Server } from '../servers/server';
import type { Patchbay } from '../service/core';
import { listingOf, namedTools } from './listing';

/** How long a list waits for servers that were never listed. A later `list_changed` brings the slow ones. */
const patienceMilliseconds = 3000;

function keyOf({ definition, name }: Server): string {
  return definition ? entryKey(definition) : name;
}

/**
 * Which tool each gateway name stands for. A name is never given to a second tool, since a model may still
 * hold the old list and VS Code remembers by name what the user allowed.
 */
export class Directory {
  private readonly owners = new Map<string, { serverKey: string; tool: CatalogTool }>();
  private current: { revision: number; named: Map<string, CatalogTool> } | undefined;
  private waiting: Promise<unknown> | undefined;

  constructor(private readonly bay: Patchbay) {}

  /** Lists the servers that have no catalogue. Requests share one wait, so a slow server costs it only once. */
  catchUp(): Promise<unknown> {
    return (this.waiting ??= Promise.race([
      this.bay.toolbox.complete().finally(() => (this.waiting = undefined)),
      delay(patienceMilliseconds, undefined, { ref: false }),
    ]));
  }

  get listing(): ReturnType<typeof listingOf> {
    return listingOf(this.bay, this.assignNames());
  }

  /** The present full name of the tool that has or had this name, whether or not it may be called. */
  resolve(name: string): string | undefined {
    this.assignNames();
    const owner = this.owners.get(name);
    const server = this.bay.servers.all.find((known) => keyOf(known) === owner?.serverKey);
    if (!owner || !server) return undefined;
    // An edited entry has no catalogue until it starts again, which the call brings about.
    if (!server.catalog && server.prefix === owner.tool.prefix) return owner.tool.fullName;
    return server.tools.find((tool) => tool.name === owner.tool.name)?.fullName;
  }

  private assignNames(): Map<string, CatalogTool> {
    const { revision, all } = this.bay.servers;
    if (this.current?.revision === revision) return this.current.named;
    const keys = new Map(all.map((server) => [server.id, keyOf(server)]));
    const named = namedTools(this.bay, (name, tool) => {
      const owner = this.owners.get(name);
      return (
        owner !== undefined && (owner.serverKey !== keys.get(tool.serverId) || owner.tool.name !== tool.name)
      );
    });
    for (const [name, tool] of named)
      this.owners.set(name, { serverKey: keys.get(tool.serverId) ?? '', tool });
    this.current = { revision, named };
    return named;
  }
}
