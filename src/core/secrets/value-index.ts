import type { StoredMap } from '../storage/stored-map';
import type { StoredValue } from './stored-value';

/**
 * The records of stored values: this workspace's, and those of the User scope, which all windows share. They
 * stay in the editor's storage, since only that editor's secret storage has the values.
 */
export class ValueIndex {
  constructor(
    private readonly workspace: StoredMap<StoredValue>,
    private readonly global: StoredMap<StoredValue>,
  ) {}

  /** The workspace's come first. */
  get all(): StoredValue[] {
    return [...this.workspace.entries(), ...this.global.entries()].map(([, stored]) => stored);
  }

  /** Catches up with other windows. */
  reload(): void {
    this.workspace.refresh();
    this.global.refresh();
  }

  /** A record that changes its file is removed from the old one only once the new one has it. */
  async put(stored: StoredValue): Promise<void> {
    const { secretKey } = stored;
    const { fault } = this.global;
    if (stored.isGlobal && (fault === 'later' || fault === 'unreadable'))
      return this.workspace.set(secretKey, { ...stored, isGlobal: false });
    const [own, other] = stored.isGlobal ? [this.global, this.workspace] : [this.workspace, this.global];
    await own.set(secretKey, stored);
    if (other.get(secretKey)) await other.set(secretKey, undefined);
  }

  async delete({ secretKey }: StoredValue): Promise<void> {
    for (const map of [this.workspace, this.global])
      if (map.get(secretKey)) await map.set(secretKey, undefined);
  }
}
