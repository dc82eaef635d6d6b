import type { CatalogTool } from '../catalog/tool';
import { entryKey, type Definition } from '../config/entries/definition';
import { Emitter } from '../events';
import { fingerprint, hasStrings, isObject, parseJson, valueAt, type JsonObject } from '../json';
import type { Mask } from '../secrets/mask';
import type { ServerSnapshot } from '../servers/snapshot';
import type { StoredMap } from '../storage/stored-map';

/** The parts of a tool that a model reads as instructions, or that the user decides by. */
export function reviewedFieldsOf(tool: CatalogTool): JsonObject {
  const { title, description, inputSchema, annotations = {}, definition } = tool;
  return { title, description, inputSchema, outputSchema: definition.outputSchema, annotations };
}

/** The first release recorded only the description and the input schema. Later records always have `annotations`. */
function isShortRecord(record: unknown): boolean {
  return isObject(record) && !('annotations' in record);
}

function isSame(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b) || fingerprint(a) === fingerprint(b);
}

/** A secret stays off the disk. What the mask knows differs between runs, so such a record goes by its fingerprint. */
function toRecord(tool: CatalogTool, mask: Mask): JsonObject {
  const fields = reviewedFieldsOf(tool);
  const masked = mask.applyToData(fields);
  return !isObject(masked) || isSame(masked, fields)
    ? fields
    : { ...masked, fingerprint: fingerprint(fields) };
}

function matches(record: unknown, tool: CatalogTool, mask: Mask): boolean {
  if (hasStrings(record, 'fingerprint')) return record.fingerprint === fingerprint(reviewedFieldsOf(tool));
  if (!isShortRecord(record)) return isSame(record, reviewedFieldsOf(tool));
  const short = { description: tool.description, inputSchema: tool.inputSchema };
  // A short record was made from the tool's masked text.
  return isSame(record, short) || isSame(record, parseJson(mask.apply(JSON.stringify(short))));
}

/** Each tool's definition as the user last accepted it, so that a server cannot swap one unnoticed. */
export class KnownTools {
  private readonly changed = new Emitter();
  readonly onDidChange = this.changed.event;
  private differs = new WeakMap<CatalogTool, boolean>();
  private readonly seen = new WeakSet<readonly CatalogTool[]>();

  /** By entry, then by tool name, or by its fingerprint where the name holds a secret. `null` stands for a record that was lost. */
  constructor(
    private readonly stored: StoredMap<JsonObject>,
    private readonly mask: Mask,
  ) {}

  /** Undefined for a tool that is new, or whose record was lost. */
  accepted(server: ServerSnapshot, tool: CatalogTool): JsonObject | undefined {
    const record = this.recordOf(server, tool);
    if (!isObject(record)) return undefined;
    return Object.fromEntries(Object.entries(record).filter(([key]) => key !== 'fingerprint'));
  }

  /** A tool whose record was lost may have changed, and so counts as changed. */
  hasChanged(server: ServerSnapshot, tool: CatalogTool): boolean {
    let differs = this.differs.get(tool);
    if (differs === undefined) {
      const record = this.recordOf(server, tool);
      differs = record !== undefined && !matches(record, tool, this.mask);
      this.differs.set(tool, differs);
    }
    return differs;
  }

  /** Why a tool counts as changed. */
  describeChange(server: ServerSnapshot, tool: CatalogTool): string {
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
  rememberNew(server: ServerSnapshot): Promise<void> | undefined {
    if (this.seen.has(server.tools)) return undefined;
    this.seen.add(server.tools);
    const isNew = (tool: CatalogTool): boolean => {
      const record = this.recordOf(server, tool);
      return record === undefined || (isShortRecord(record) && matches(record, tool, this.mask));
    };
    return this.accept(server, server.tools.filter(isNew));
  }

  /** Accepts these very definitions. Where the server has replaced one since, its successor counts as changed. */
  async accept(server: ServerSnapshot, tools: readonly CatalogTool[]): Promise<void> {
    if (!server.definition || tools.length === 0) return;
    const key = entryKey(server.definition);
    const records = new Map(Object.entries(this.stored.get(key) ?? {}));
    const put = ({ name }: CatalogTool, record: JsonObject | null): void => {
      for (const earlier of [name, fingerprint(name)]) records.delete(earlier);
      records.set(this.mask.applyToName(name) === name ? name : fingerprint(name), record);
    };
    if (this.stored.lossOf(key) !== undefined) for (const tool of server.tools) put(tool, null);
    for (const tool of tools) put(tool, toRecord(tool, this.mask));
    const saved = this.stored.set(key, Object.fromEntries(records));
    this.differs = new WeakMap();
    this.changed.fire();
    await saved;
  }

  private recordOf({ definition }: ServerSnapshot, tool: CatalogTool): unknown {
    if (!definition) return undefined;
    const key = entryKey(definition);
    if (this.stored.lossOf(key) !== undefined) return null;
    const records = this.stored.get(key);
    if (!records) return undefined;
    return valueAt(records, [Object.hasOwn(records, tool.name) ? tool.name : fingerprint(tool.name)]);
  }
}
