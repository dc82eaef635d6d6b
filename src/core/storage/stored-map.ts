import { existsSync } from 'node:fs';
import { mkdir, readFile, rename } from 'node:fs/promises';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { messageOf, systemCodeOf } from '../errors';
import { Queue } from '../events';
import { isObject, parseJson, stringsOf } from '../json';

const version = 1;

/**
 * A map kept in a file as `{ "version": 1, "items": { … } }`. A file that cannot be understood is never
 * overwritten: a damaged one is set aside, and one from a later release is left alone. A map that holds
 * restrictions must ask `lossOf` before it takes a missing item to mean that there is none.
 */
export class StoredMap<V> {
  private readonly items = new Map<string, V>();
  /** The file's items that are not valid. They are written back as they are. */
  private readonly invalid = new Map<string, unknown>();
  /** The keys that were cleared after a loss, so that they are known to hold nothing. */
  private cleared = new Set<string>();
  /** Why any item may be missing. */
  private loss: string | undefined;
  private isWritable = true;
  private readonly writes = new Queue();
  private unsaved = false;

  constructor(
    private readonly path: string | undefined,
    private readonly isItem: (value: unknown) => value is V,
    private readonly holdsRestrictions = false,
  ) {}

  async load(): Promise<void> {
    const { path } = this;
    if (path === undefined) return;
    const setAside = `${path}.damaged`;
    try {
      const data = parseJson(await readFile(path, 'utf8'));
      if (isObject(data) && data.version === version && isObject(data.items)) {
        for (const [key, item] of Object.entries(data.items)) {
          if (this.isItem(item)) this.items.set(key, item);
          else if (this.holdsRestrictions) this.invalid.set(key, item);
        }
        this.cleared = new Set(stringsOf(data.cleared));
      } else if (isObject(data) && typeof data.version === 'number' && data.version > version) {
        this.leaveAlone(`${path} was written by a later release of Patchbay.`);
      } else await rename(path, setAside);
    } catch (error) {
      if (systemCodeOf(error) !== 'ENOENT') this.leaveAlone(`${path} cannot be read: ${messageOf(error)}.`);
    }
    // The file that was set aside is what tells a later start of the loss.
    if (existsSync(setAside)) this.loss ??= `A damaged file was set aside as ${setAside}.`;
  }

  get(key: string): V | undefined {
    return this.items.get(key);
  }

  /** Why an item may have been stored under this key, though `get` gives none. Setting the key ends the doubt. */
  lossOf(key: string): string | undefined {
    if (this.invalid.has(key)) return `Its record in ${this.path ?? 'storage'} is damaged.`;
    return this.items.has(key) || this.cleared.has(key) ? undefined : this.loss;
  }

  /** Oldest first. */
  entries(): [string, V][] {
    return [...this.items];
  }

  /** Takes effect at once, and resolves when it is on disk. Undefined removes the item. */
  set(key: string, value: V | undefined): Promise<void> {
    this.put(key, value);
    return this.flush();
  }

  /** Like `set`, but leaves the writing to a later `flush`. */
  put(key: string, value: V | undefined): void {
    if (value === undefined) this.items.delete(key);
    else this.items.set(key, value);
    this.invalid.delete(key);
    if (value === undefined && this.loss !== undefined && this.holdsRestrictions) this.cleared.add(key);
    this.unsaved = true;
  }

  /** Gives a second key the item of the first, or the doubt about it. */
  copy(from: string, to: string): Promise<void> {
    if (this.lossOf(from) === undefined) return this.set(to, this.get(from));
    this.put(to, undefined);
    this.invalid.set(to, null);
    return this.flush();
  }

  flush(): Promise<void> {
    return this.writes.run(async () => {
      if (!this.unsaved || !this.isWritable || this.path === undefined) return;
      this.unsaved = false;
      try {
        await mkdir(dirname(this.path), { recursive: true });
        const items = Object.fromEntries([...this.invalid, ...this.items]);
        const cleared = this.cleared.size > 0 ? [...this.cleared] : undefined;
        await writeFileAtomic(this.path, JSON.stringify({ version, items, cleared }), { mode: 0o600 });
      } catch (error) {
        this.unsaved = true;
        throw error;
      }
    });
  }

  private leaveAlone(loss: string): void {
    this.isWritable = false;
    this.loss = loss;
  }
}
