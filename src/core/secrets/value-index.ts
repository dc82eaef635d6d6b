import { StoredMap } from '../storage/stored-map';
import { isStoredValue, type StoredValue } from './stored-value';

/** The records of stored values: this workspace's, and those of the User scope, which all windows share. */
export class ValueIndex {
  private global: StoredMap<StoredValue>;

  constructor(
    private readonly workspace: StoredMap<StoredValue>,
    private readonly globalPath: string | undefined,
  ) {
    this.global = new StoredMap(undefined, isStoredValue);
  }

  /** The workspace's come first. */
  get all(): StoredValue[] {
    return [...this.workspace.entries(), ...this.global.entries()].map(([, stored]) => stored);
  }

  /** Catches up with other windows. */
  async reload(): Promise<void> {
    if (this.globalPath === undefined) return;
    const global = new StoredMap(this.globalPath, isStoredValue);
    await global.load();
    this.global = global;
  }

  /** A record that changes its file is removed from the old one only once the new one has it. */
  async put(stored: StoredValue): Promise<void> {
    const { secretKey } = stored;
    if (stored.isGlobal) {
      await this.global.set(secretKey, stored);
      await this.reload();
      // The shared file is left alone if a later release wrote it.
      if (!this.global.get(secretKey)) return this.workspace.set(secretKey, { ...stored, isGlobal: false });
    } else await this.workspace.set(secretKey, stored);
    const other = stored.isGlobal ? this.workspace : this.global;
    if (other.get(secretKey)) await other.set(secretKey, undefined);
  }

  async delete({ secretKey }: StoredValue): Promise<void> {
    for (const map of [this.workspace, this.global])
      if (map.get(secretKey)) await map.set(secretKey, undefined);
  }
}
