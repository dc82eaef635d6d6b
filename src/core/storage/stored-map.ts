import { Emitter } from '../events';
import { Queue } from '../scheduling';
import { MapContent, type MapFormat } from './map-content';
import { MapFile, type FileFault } from './map-file';
import { withLock } from './private-files';
import { lossIn, slotOf, valueIn, type Slot, type SlotChange } from './slot';
import type { WriteRetries } from './write-retries';

interface UnsavedChange<V> {
  key: string;
  change: SlotChange<V>;
}

/**
 * A map in a file that several processes write. A change takes effect here at once, and is saved by applying
 * it to the file's latest content under a lock, so that no other process's change is lost. The file is read
 * at the first use. Without a path, the map lasts as long as the process.
 *
 * A map that holds restrictions must ask `lossOf` before it takes a missing item to mean that there is none.
 */
export class StoredMap<V> {
  private readonly changed = new Emitter();
  /** Fires when a change by another process has been read. */
  readonly onDidChange = this.changed.event;
  private readonly file: MapFile<V> | undefined;
  /** The file's content with the unsaved changes. */
  private merged: MapContent<V> | undefined;
  private unsaved: UnsavedChange<V>[] = [];
  private unsavedLoss: string | undefined;
  /** Changes that hold in this process, and are never saved. */
  private assumed: UnsavedChange<V>[] = [];
  private readonly writes = new Queue();
  private isWriting = false;

  constructor(
    path: string | undefined,
    private readonly format: MapFormat<V>,
    private readonly retries?: WriteRetries,
  ) {
    this.file = path === undefined ? undefined : new MapFile(path, format);
  }

  /** Why any item may be missing. */
  get loss(): string | undefined {
    return this.content.loss;
  }

  get fault(): FileFault | undefined {
    return this.loss === undefined ? undefined : this.file?.fault;
  }

  /** Also those whose item was removed or is not valid. */
  get keys(): string[] {
    return this.content.keys;
  }

  slot(key: string): Slot<V> {
    return this.content.get(key);
  }

  get(key: string): V | undefined {
    return valueIn(this.slot(key));
  }

  /** Why this key's item may have been lost. Setting the key clears it. */
  lossOf(key: string): string | undefined {
    return lossIn(this.slot(key));
  }

  /** In the order in which they were added. */
  entries(): [string, V][] {
    return [...this.content.items];
  }

  /** Takes effect at once, and resolves when it is on disk. Undefined removes the item. */
  set(key: string, value: V | undefined): Promise<void> {
    this.put(key, value);
    return this.flush();
  }

  /** Like `set`, but leaves the writing to a later `flush`. */
  put(key: string, value: V | undefined): void {
    this.unsaved = this.unsaved.filter((earlier) => earlier.key !== key);
    this.update(key, () => slotOf(value));
  }

  /** Like `put`, for a change that depends on what is stored. */
  update(key: string, change: SlotChange<V>): void {
    this.assumed = this.assumed.filter((earlier) => earlier.key !== key);
    this.unsaved.push({ key, change });
    if (this.merged) apply(this.merged, { key, change });
  }

  /** Like `update`, for this process alone. */
  assume(key: string, change: SlotChange<V>): void {
    this.assumed.push({ key, change });
    this.merged = undefined;
  }

  /** Puts in doubt every key that has no item, as a damaged file does. A later `flush` writes it. */
  markLost(reason: string): void {
    this.content.loss ??= this.unsavedLoss = reason;
  }

  /** Catches up with other processes. It costs nothing for a map that has not been used. */
  refresh(): void {
    if (this.merged && !this.isWriting && this.file?.isStale) this.read(this.file);
  }

  /** Saves what is unsaved. When it rejects, the changes still hold here, and the next `flush` tries again. */
  flush(): Promise<void> {
    return this.writes.run(async () => {
      const { file } = this;
      if (this.unsaved.length === 0 && this.unsavedLoss === undefined) return;
      try {
        if (!file) return;
        await withLock(file.path, () => this.write(file));
        this.retries?.succeeded(file.path);
      } catch (error) {
        if (file) this.retries?.failed(file.path, error, () => this.flush());
        throw error;
      } finally {
        this.dropOverLimit();
      }
    });
  }

  private get content(): MapContent<V> {
    if (!this.merged) this.file?.read();
    return (this.merged ??= this.merge());
  }

  private merge(changes = [...this.assumed, ...this.unsaved]): MapContent<V> {
    const content = this.file?.content.clone() ?? new MapContent(undefined, this.format);
    for (const change of changes) apply(content, change);
    content.loss ??= this.unsavedLoss;
    return content;
  }

  private read(file: MapFile<V>): void {
    if (!file.read() || !this.merged) return;
    this.merged = this.merge();
    this.changed.fire();
  }

  private async write(file: MapFile<V>): Promise<void> {
    this.read(file);
    const saving = new Set(this.unsaved);
    const { unsavedLoss } = this;
    const content = this.merge(this.unsaved);
    content.trim();
    this.isWriting = true;
    let isWritten: boolean;
    try {
      isWritten = await file.write(content);
    } finally {
      this.isWriting = false;
    }
    if (!isWritten) return this.write(file);
    this.unsaved = this.unsaved.filter((unsaved) => !saving.has(unsaved));
    if (this.unsavedLoss === unsavedLoss) this.unsavedLoss = undefined;
    this.merged = this.merge();
  }

  /** What cannot be saved must not pile up. */
  private dropOverLimit(): void {
    const dropped = new Set(this.content.trim());
    this.unsaved = this.unsaved.filter(({ key }) => !dropped.has(key));
  }
}

function apply<V>(content: MapContent<V>, { key, change }: UnsavedChange<V>): void {
  const before = content.get(key);
  const after = change(before);
  if (after !== before) content.set(key, after);
}
