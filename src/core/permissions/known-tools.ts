import type { CatalogTool } from '../catalog/tool';
import { entryKey, type Definition } from '../config/entries/definition';
import { Emitter } from '../events';
import { fingerprint, isObject, valueAt, type JsonObject } from '../json';
import type { Mask } from '../secrets/mask';
import type { ServerSnapshot } from '../servers/snapshot';
import type { SharedFormat, SharedMap } from '../storage/shared-map';
import { slotOf, valueIn, type Slot } from '../storage/slot';
import { commonRecord, fieldsIn, isOutdated, matches, toRecord } from './tool-record';

/**
 * By entry, then by tool name, or by its fingerprint where the name holds a secret. `null` stands for a record
 * that was lost, or on which two stores disagreed.
 */
export const knownToolsFormat: SharedFormat<JsonObject> = {
  name: 'known-tools',
  isItem: isObject,
  holdsRestrictions: true,
  stricter(a, b) {
    if (a.kind === 'lost' || b.kind === 'removed') return a;
    if (a.kind !== 'item' || b.kind !== 'item') return b;
    const records = new Map(Object.entries(a.value));
    for (const [name, record] of Object.entries(b.value))
      records.set(name, records.has(name) ? commonRecord(records.get(name), record) : record);
    return slotOf(Object.fromEntries(records));
  },
};

const hashedNames = new WeakMap<CatalogTool, string>();

function hashedNameOf(tool: CatalogTool): string {
  const hash = hashedNames.get(tool) ?? fingerprint(tool.name);
  hashedNames.set(tool, hash);
  return hash;
}

function recordIn(slot: Slot<JsonObject>, tool: CatalogTool): unknown {
  if (slot.kind !== 'item') return slot.kind === 'lost' ? null : undefined;
  return valueAt(slot.value, [Object.hasOwn(slot.value, tool.name) ? tool.name : hashedNameOf(tool)]);
}

interface NamedRecord {
  tool: CatalogTool;
  storedName: string;
  record: JsonObject | null;
}

function withRecords(slot: Slot<JsonObject>, added: readonly NamedRecord[]): Slot<JsonObject> {
  if (added.length === 0) return slot;
  const records = new Map(Object.entries(valueIn(slot) ?? {}));
  for (const { tool, storedName, record } of added) {
    for (const earlier of [tool.name, hashedNameOf(tool)]) records.delete(earlier);
    records.set(storedName, record);
  }
  return slotOf(Object.fromEntries(records));
}

/** Each tool's definition as the user last accepted it, so that a server cannot swap one unnoticed. */
export class KnownTools {
  private readonly changed = new Emitter();
  readonly onDidChange = this.changed.event;
  private differs = new WeakMap<CatalogTool, boolean>();
  private readonly prepared = new WeakMap<CatalogTool, NamedRecord>();
  private seen = new WeakSet<readonly CatalogTool[]>();
  /** By entry. With several projects, reading one means merging their records. */
  private readonly slots = new Map<string, Slot<JsonObject>>();
  /** By entry: the tools that were first seen by a run that stores none. */
  private readonly unstored = new Map<string, Slot<JsonObject>>();

  constructor(
    private readonly stored: SharedMap<JsonObject>,
    private readonly mask: Mask,
    private readonly storesNewTools = true,
  ) {
    stored.onDidChange(() => this.reload());
  }

  /** Undefined for a tool that is new, or whose record was lost. */
  accepted(server: ServerSnapshot, tool: CatalogTool): JsonObject | undefined {
    const record = this.recordOf(server, tool);
    return isObject(record) ? fieldsIn(record) : undefined;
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
      : 'It may have changed: the record of what the user accepted could not be read, or two records disagree.';
  }

  copy(from: Definition, to: Definition): Promise<void> {
    const saved = this.stored.copy(entryKey(from), entryKey(to));
    this.dropCaches();
    return saved;
  }

  /** Goes by what is stored now, which another process or another set of folders has changed. */
  reload(): void {
    this.seen = new WeakSet();
    this.dropCaches();
    this.changed.fire();
  }

  /** Does the slow part of `rememberNew` for one tool that is about to be announced. */
  prepare(server: ServerSnapshot, tool: CatalogTool): void {
    if (this.recordOf(server, tool) !== undefined) return;
    hashedNameOf(tool);
    this.prepared.set(tool, this.named(tool, toRecord(tool, this.mask)));
  }

  /**
   * Takes a tool that is seen for the first time as it is, and completes an older record that still matches.
   * Gives nothing to wait for when it has seen this list of tools before.
   */
  rememberNew(server: ServerSnapshot): Promise<void> | undefined {
    if (this.seen.has(server.tools) || !server.definition) return undefined;
    this.seen.add(server.tools);
    const isNew = (record: unknown, tool: CatalogTool): boolean =>
      record === undefined || (isOutdated(record) && matches(record, tool, this.mask));
    const tools = server.tools.filter((tool) => isNew(this.recordOf(server, tool), tool));
    if (tools.length === 0) return undefined;

    const key = entryKey(server.definition);
    const records = tools.map(
      (tool) => this.prepared.get(tool) ?? this.named(tool, toRecord(tool, this.mask)),
    );
    for (const tool of tools) this.prepared.delete(tool);
    // Another process may have seen the tool first, and then its record stands.
    const change = (slot: Slot<JsonObject>): Slot<JsonObject> =>
      withRecords(
        slot,
        records.filter(({ tool }) => isNew(recordIn(slot, tool), tool)),
      );
    if (this.storesNewTools) this.stored.update(key, change);
    else this.unstored.set(key, change(this.unstored.get(key) ?? { kind: 'empty' }));
    return this.save();
  }

  /** Accepts these very definitions. Where the server has replaced one since, its successor counts as changed. */
  async accept({ definition, tools: all }: ServerSnapshot, tools: readonly CatalogTool[]): Promise<void> {
    if (!definition || tools.length === 0) return;
    const records = tools.map((tool) => this.named(tool, toRecord(tool, this.mask)));
    this.stored.update(entryKey(definition), (slot) => {
      const lost = slot.kind === 'lost' ? all.map((tool) => this.named(tool, null)) : [];
      return withRecords(slot, [...lost, ...records]);
    });
    await this.save();
  }

  private named(tool: CatalogTool, record: JsonObject | null): NamedRecord {
    const { name } = tool;
    return { tool, record, storedName: this.mask.applyToName(name) === name ? name : fingerprint(name) };
  }

  private save(): Promise<void> {
    const saved = this.stored.save();
    this.dropCaches();
    this.changed.fire();
    return saved;
  }

  private dropCaches(): void {
    this.differs = new WeakMap();
    this.slots.clear();
  }

  private recordOf({ definition }: ServerSnapshot, tool: CatalogTool): unknown {
    if (!definition) return undefined;
    const key = entryKey(definition);
    const slot = this.slots.get(key) ?? this.stored.slot(key);
    this.slots.set(key, slot);
    const record = recordIn(slot, tool);
    return record === undefined ? recordIn(this.unstored.get(key) ?? { kind: 'empty' }, tool) : record;
  }
}
