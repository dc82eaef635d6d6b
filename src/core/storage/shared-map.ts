import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { Emitter } from '../events';
import type { MapFormat } from './map-content';
import type { Placement } from './placement';
import { isSameSlot, lossIn, slotOf, valueIn, type Slot, type SlotChange } from './slot';
import { StoredMap } from './stored-map';
import type { WriteRetries } from './write-retries';

/**
 * A call trusts what it read this recently, and a write resolves only this long after it is on disk. So once
 * a write has resolved, no call in any process goes by what was there before.
 */
export const freshMilliseconds = 10;

export interface SharedFormat<V> extends MapFormat<V> {
  /** The file's name, without `.json`. */
  name: string;
  /** Settles a disagreement about a key. Neither slot is empty. Where the first will do, it returns the first. */
  stricter: (a: Slot<V>, b: Slot<V>) => Slot<V>;
}

export function stricterOf<V>({ stricter }: SharedFormat<V>, a: Slot<V>, b: Slot<V>): Slot<V> {
  return b.kind === 'empty' ? a : a.kind === 'empty' ? b : stricter(a, b);
}

/**
 * One kind of shared state, such as approvals, across the files of a workspace's projects. A write that fails
 * does not reject: the change holds in this process, and `WriteRetries` reports it and tries again.
 */
export class SharedMap<V> {
  private readonly changed = new Emitter();
  /** Fires when a change by another process has been read. */
  readonly onDidChange = this.changed.event;
  /** By folder. One that has left the workspace stays, since it may have unsaved changes. */
  private readonly files = new Map<string, StoredMap<V>>();

  constructor(
    readonly format: SharedFormat<V>,
    private readonly placement: () => Placement,
    private readonly retries: WriteRetries,
  ) {}

  /** The files of the workspace's projects. */
  get all(): StoredMap<V>[] {
    return this.placement().projects.map((project) => this.fileOf(project));
  }

  fileOf(project: string): StoredMap<V> {
    const folder = this.placement().folderOf(project);
    let file = this.files.get(folder ?? project);
    if (!file) {
      file = new StoredMap(folder && join(folder, `${this.format.name}.json`), this.format, this.retries);
      file.onDidChange(() => this.changed.fire());
      this.files.set(folder ?? project, file);
    }
    return file;
  }

  slot(key: string): Slot<V> {
    const address = this.placement().addressOf(key);
    return address.projects
      .map((project) => this.fileOf(project).slot(address.key))
      .reduce((a, b) => stricterOf(this.format, a, b));
  }

  get(key: string): V | undefined {
    return valueIn(this.slot(key));
  }

  /** Why this key's item may have been lost. Setting the key clears it. */
  lossOf(key: string): string | undefined {
    return lossIn(this.slot(key));
  }

  entries(): [string, V][] {
    return [...new Map(this.all.flatMap((file) => file.entries()))];
  }

  /** Takes effect at once, and resolves when other processes go by it. Undefined removes the item. */
  set(key: string, value: V | undefined): Promise<void> {
    this.replace(key, slotOf(value));
    return this.save();
  }

  /** The files that keep the item of a key. */
  filesFor(key: string): StoredMap<V>[] {
    return this.placement()
      .addressOf(key)
      .projects.map((project) => this.fileOf(project));
  }

  /** Leaves the writing to a later `save`. */
  update(key: string, change: SlotChange<V>): void {
    const address = this.placement().addressOf(key);
    for (const project of address.projects) this.fileOf(project).update(address.key, change);
  }

  /** Gives a second key the item of the first, or the doubt about it. */
  copy(from: string, to: string): Promise<void> {
    this.refresh();
    const slot = this.slot(from);
    this.replace(to, slot.kind === 'empty' ? { kind: 'removed' } : slot);
    return this.save();
  }

  refresh(): void {
    for (const file of this.files.values()) file.refresh();
  }

  async save(): Promise<void> {
    await this.flush();
    // Timers count in whole milliseconds, and can be early by part of one.
    await delay(freshMilliseconds + 2);
  }

  /** Resolves with whether everything is on disk. */
  async flush(): Promise<boolean> {
    const results = await Promise.allSettled([...this.files.values()].map((file) => file.flush()));
    return results.every(({ status }) => status === 'fulfilled');
  }

  /** The write can come much later, when it is tried again. It must not undo what another process has decided since. */
  private replace(key: string, next: Slot<V>): void {
    const address = this.placement().addressOf(key);
    for (const file of this.filesFor(key)) {
      file.refresh();
      const seen = file.slot(address.key);
      file.update(address.key, (slot) =>
        isSameSlot(slot, seen) ? next : stricterOf(this.format, slot, next),
      );
    }
  }
}
