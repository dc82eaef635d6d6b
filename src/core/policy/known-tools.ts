import type { CatalogTool } from '../catalog/tool';
import { entryKey, type Definition } from '../config/definition';
import { Emitter } from '../events';
import { fingerprint, isObject, valueAt, type JsonObject } from '../json';
import type { Server } from '../servers/server';
import type { StoredMap } from '../stored-map';

/** The parts of a tool that a model reads as instructions, or that the user decides by. */
export function essenceOf(tool: CatalogTool): JsonObject {
  const { title, description, inputSchema, annotations = {}, definition } = tool;
  return { title, description, inputSchema, outputSchema: definition.outputSchema, annotations };
}

/** The first release recorded only the description and the input schema. Later records always have `annotations`. */
function isShortRecord(record: unknown): boolean {
  return isObject(record) && !('annotations' in record);
}

function matches(record: unknown, tool: CatalogTool): boolean {
  const { description, inputSchema } = tool;
  const current = isShortRecord(record) ? { description, inputSchema } : essenceOf(tool);
  return JSON.stringify(record) === JSON.stringify(current) || fingerprint(record) === fingerprint(current);
}

/** Each tool's definition as the user last accepted it, so that a server cannot swap one unnoticed. */
export class KnownTools {
  private readonly changed = new Emitter();
  readonly onDidChange = this.changed.event;
  private differs = new WeakMap<CatalogTool, boolean>();
  private readonly seen = new WeakSet<readonly CatalogTool[]>();

  /** By entry, then by tool name. `null` stands for a record that was lost. */
  constructor(private readonly stored: StoredMap<JsonObject>) {}

  /** Undefined for a tool that is new, or whose record was lost. */
  accepted(server: Server, tool: CatalogTool): JsonObject | undefined {
    const record = this.recordOf(server, tool);
    return isObject(record) ? record : undefined;
  }

  /** A tool whose record was lost may have changed, and so counts as changed. */
  hasChanged(server: Server, tool: CatalogTool): boolean {
    let differs = this.differs.get(tool);
    if (differs === undefined) {
      const record = this.recordOf(server, tool);
      differs = record !== undefined && !matches(record, tool);
      this.differs.set(tool, differs);
    }
    return differs;
  }

  /** Why a tool counts as changed. */
  describeChange(server: Server, tool: CatalogTool): string {
    return this.accepted(server, tool)
      ? 'Its description, schema or annotations have changed since the user accepted it.'
      : 'It may have changed: the record of what the user accepted could not be read.';
  }

  copy(from: Definition, to: Definition): Promise<void> {
    this.differs = new WeakMap();
    return this.stored.copy(entryKey(from), entryKey(to));
  }

  /**
   * Takes a tool that is seen for the first time as it is, and completes a short record that still matches.
   * Gives nothing to wait for when it has seen this list of tools before.
   */
  rememberNew(server: Server): Promise<void> | undefined {
    if (this.seen.has(server.tools)) return undefined;
    this.seen.add(server.tools);
    const isNew = (tool: CatalogTool): boolean => {
      const record = this.recordOf(server, tool);
      return record === undefined || (isShortRecord(record) && matches(record, tool));
    };
    return this.accept(server, server.tools.filter(isNew));
  }

  /** Accepts these very definitions. Where the server has replaced one since, its successor counts as changed. */
  async accept(server: Server, tools: readonly CatalogTool[]): Promise<void> {
    if (!server.definition || tools.length === 0) return;
    const key = entryKey(server.definition);
    const lost = this.stored.lossOf(key) === undefined ? [] : server.tools;
    const saved = this.stored.set(key, {
      ...Object.fromEntries(lost.map(({ name }) => [name, null])),
      ...this.stored.get(key),
      ...Object.fromEntries(tools.map((tool) => [tool.name, essenceOf(tool)])),
    });
    this.differs = new WeakMap();
    this.changed.fire();
    await saved;
  }

  private recordOf({ definition }: Server, tool: CatalogTool): unknown {
    if (!definition) return undefined;
    const key = entryKey(definition);
    return this.stored.lossOf(key) === undefined ? valueAt(this.stored.get(key), [tool.name]) : null;
  }
}
