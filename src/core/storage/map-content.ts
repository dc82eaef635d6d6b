import { isObject, parseJson, stringsOf } from '../json';
import type { Slot } from './slot';

const version = 1;

export interface MapFormat<V> {
  isItem: (value: unknown) => value is V;
  /** Such a map remembers which keys were removed, and which items are not valid. */
  holdsRestrictions?: boolean;
  /** Keeps only the newest items. */
  limit?: { count: number; timeOf: (item: V) => number };
}

/** The content of a file of the form `{ "version": 1, "items": { … }, "cleared": [ … ] }`. */
export class MapContent<V> {
  items = new Map<string, V>();
  /** Items that are not valid. They are written back as they are. */
  private invalid = new Map<string, unknown>();
  private cleared = new Set<string>();
  /** Why any item may be missing. */
  loss: string | undefined;

  constructor(
    private readonly path: string | undefined,
    private readonly format: MapFormat<V>,
  ) {}

  get keys(): string[] {
    return [...this.items.keys(), ...this.invalid.keys(), ...this.cleared];
  }

  /** Takes in the text of a file, or says why it cannot. */
  parse(text: string): 'damaged' | 'later' | undefined {
    const data = parseJson(text);
    if (isObject(data) && typeof data.version === 'number' && data.version > version) return 'later';
    if (!isObject(data) || data.version !== version || !isObject(data.items)) return 'damaged';
    for (const [key, item] of Object.entries(data.items)) {
      if (this.format.isItem(item)) this.items.set(key, item);
      else if (this.format.holdsRestrictions) this.invalid.set(key, item);
    }
    this.cleared = new Set(stringsOf(data.cleared));
    return undefined;
  }

  toText(): string {
    const items = Object.fromEntries([...this.invalid, ...this.items]);
    return JSON.stringify({ version, items, cleared: this.cleared.size > 0 ? [...this.cleared] : undefined });
  }

  get(key: string): Slot<V> {
    const value = this.items.get(key);
    if (value !== undefined) return { kind: 'item', value };
    if (this.invalid.has(key))
      return { kind: 'lost', reason: `Its record in ${this.path ?? 'storage'} is damaged.` };
    if (this.cleared.has(key)) return { kind: 'removed' };
    return this.loss === undefined ? { kind: 'empty' } : { kind: 'lost', reason: this.loss };
  }

  set(key: string, slot: Slot<V>): void {
    this.invalid.delete(key);
    this.cleared.delete(key);
    if (slot.kind === 'item') this.items.set(key, slot.value);
    else this.items.delete(key);
    if (!this.format.holdsRestrictions) return;
    if (slot.kind === 'removed') this.cleared.add(key);
    if (slot.kind === 'lost') this.invalid.set(key, null);
  }

  /** Drops the items that are over the format's limit, and gives their keys. */
  trim(): string[] {
    const { limit } = this.format;
    if (!limit || this.items.size <= limit.count) return [];
    const oldestFirst = [...this.items].sort(([, a], [, b]) => limit.timeOf(a) - limit.timeOf(b));
    const dropped = oldestFirst.slice(0, -limit.count).map(([key]) => key);
    for (const key of dropped) this.items.delete(key);
    return dropped;
  }

  clone(): MapContent<V> {
    const clone = new MapContent(this.path, this.format);
    clone.items = new Map(this.items);
    clone.invalid = new Map(this.invalid);
    clone.cleared = new Set(this.cleared);
    clone.loss = this.loss;
    return clone;
  }
}
