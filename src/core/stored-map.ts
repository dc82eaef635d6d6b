import { mkdir, readFile, rename } from 'node:fs/promises';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { systemCodeOf } from './errors';
import { Queue } from './events';
import { isObject, parseJson } from './json';

const version = 1;

/**
 * A map kept in a file as `{ "version": 1, "items": { … } }`. A file that cannot be understood is never
 * overwritten: a damaged one is set aside, and one from a later release is left alone.
 */
export class StoredMap<V> {
  private readonly items = new Map<string, V>();
  private readonly writes = new Queue();
  private unsaved = false;

  constructor(
    private path: string | undefined,
    private readonly isItem: (value: unknown) => value is V,
  ) {}

  async load(): Promise<void> {
    if (this.path === undefined) return;
    const text = await readFile(this.path, 'utf8').catch((error: unknown) => {
      if (systemCodeOf(error) !== 'ENOENT') this.path = undefined;
    });
    if (text === undefined) return;
    const data = parseJson(text);
    if (isObject(data) && data.version === version && isObject(data.items)) {
      for (const [key, item] of Object.entries(data.items)) if (this.isItem(item)) this.items.set(key, item);
    } else if (isObject(data) && typeof data.version === 'number' && data.version > version) {
      this.path = undefined;
    } else {
      await rename(this.path, `${this.path}.damaged`).catch(() => (this.path = undefined));
    }
  }

  get(key: string): V | undefined {
    return this.items.get(key);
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
    this.unsaved = true;
  }

  flush(): Promise<void> {
    return this.writes.run(async () => {
      if (!this.unsaved || this.path === undefined) return;
      this.unsaved = false;
      await mkdir(dirname(this.path), { recursive: true });
      const text = JSON.stringify({ version, items: Object.fromEntries(this.items) });
      await writeFileAtomic(this.path, text, { mode: 0o600 });
    });
  }
}
