import type { CatalogTool } from '../catalog/tool';
import { entryKey, type Definition } from '../config/definition';
import { Emitter } from '../events';
import { fingerprint, isObject, valueAt, type JsonObject } from '../json';
import type { Server } from '../servers/server';
import type { StoredMap } from '../stored-map';

/** The parts of a tool that a model reads as instructions. */
export function essenceOf({ description, inputSchema }: CatalogTool): JsonObject {
  return { description, inputSchema };
}

/** Each tool's definition as the user last accepted it, so that a server cannot swap one unnoticed. */
export class KnownTools {
  private readonly changed = new Emitter();
  readonly onDidChange = this.changed.event;
  private differs = new WeakMap<CatalogTool, boolean>();

  /** By entry, then by tool name. */
  constructor(private readonly stored: StoredMap<JsonObject>) {}

  accepted({ definition }: Server, tool: CatalogTool): JsonObject | undefined {
    const known = definition && valueAt(this.stored.get(entryKey(definition)), [tool.name]);
    return isObject(known) ? known : undefined;
  }

  hasChanged(server: Server, tool: CatalogTool): boolean {
    let differs = this.differs.get(tool);
    if (differs === undefined) {
      const known = this.accepted(server, tool);
      differs =
        known !== undefined &&
        JSON.stringify(known) !== JSON.stringify(essenceOf(tool)) &&
        fingerprint(known) !== fingerprint(essenceOf(tool));
      this.differs.set(tool, differs);
    }
    return differs;
  }

  copy(from: Definition, to: Definition): Promise<void> {
    return this.stored.set(entryKey(to), this.stored.get(entryKey(from)));
  }

  /** A tool that is seen for the first time is taken as it is. */
  rememberNew(server: Server): Promise<void> {
    return this.accept(
      server,
      server.tools.filter((tool) => !this.accepted(server, tool)),
    );
  }

  async accept({ definition }: Server, tools: readonly CatalogTool[]): Promise<void> {
    if (!definition || tools.length === 0) return;
    const key = entryKey(definition);
    const saved = this.stored.set(key, {
      ...this.stored.get(key),
      ...Object.fromEntries(tools.map((tool) => [tool.name, essenceOf(tool)])),
    });
    this.differs = new WeakMap();
    this.changed.fire();
    await saved;
  }
}
