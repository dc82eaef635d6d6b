import { randomUUID } from 'node:crypto';
import { entryKey, type Definition } from '../config/entries/definition';
import type { Entry } from '../config/entries/entry';
import { Emitter } from '../events';
import type { SecretStore } from '../host';
import { fingerprint } from '../json';
import { logged } from '../log';
import { Queue } from '../scheduling';
import { findMoves, isUnused, withEntryIdentity, reassigned } from './follow-entries';
import { maskEntry } from './mask';
import {
  belongsTo,
  boundDestinationOf,
  isBoundTo,
  variablesIn,
  withValueWrittenOut,
  type Owner,
  type StoredValue,
} from './stored-value';
import type { ValueIndex } from './value-index';

function bindingTo(
  entry: Entry,
): Pick<StoredValue, 'destination' | 'destinationFingerprint' | 'earlierSpellings'> {
  return {
    destination: boundDestinationOf(maskEntry(entry)),
    destinationFingerprint: fingerprint(boundDestinationOf(entry)),
    earlierSpellings: undefined,
  };
}

/** Values of variables that the user typed, each bound to one entry and to the command or URL that it leads to. */
export class StoredValues {
  private readonly changed = new Emitter<StoredValue>();
  readonly onDidChange = this.changed.event;
  private readonly updates = new Queue();
  private definitions: readonly Definition[] = [];

  constructor(
    private readonly index: ValueIndex,
    private readonly secrets: SecretStore,
  ) {}

  list(owner?: Owner): StoredValue[] {
    const { all } = this.index;
    return owner ? all.filter((stored) => stored === this.find(owner, stored.variable)) : all;
  }

  /** This workspace's own value wins over the one for all workspaces. */
  find(owner: Owner, variable: string): StoredValue | undefined {
    return this.index.all.find((stored) => stored.variable === variable && belongsTo(stored, owner));
  }

  /** A value whose entry is gone, and which had this name or this destination. Only the user can say if it is meant. */
  findLeftBehind(owner: Owner, entry: Entry, variable: string): StoredValue | undefined {
    return this.index.all.findLast(
      (stored) =>
        stored.variable === variable &&
        !this.hasEntry(stored) &&
        (stored.server === owner.name || isBoundTo(stored, entry)),
    );
  }

  hasEntry(stored: StoredValue): boolean {
    return this.definitions.some((definition) => belongsTo(stored, definition));
  }

  async read(stored: StoredValue): Promise<string | undefined> {
    return this.secrets.get(stored.secretKey);
  }

  isBoundTo(stored: StoredValue, entry: Entry): boolean {
    return isBoundTo(stored, entry);
  }

  /** An empty value is not stored, so that a stray Enter cannot replace the only copy of a secret. */
  async store(owner: Owner, entry: Entry, variable: string, value: string): Promise<void> {
    if (value.trim() === '') return;
    await this.update(async () => {
      const earlier = this.find(owner, variable);
      // Moving a secret out of a command line changes how the line is written, and not what runs.
      const earlierEntries = withValueWrittenOut(entry, variable, value);
      const stored: StoredValue = {
        ...(earlier ?? { secretKey: `value.v1.${randomUUID()}`, isGlobal: owner.source.scope === 'user' }),
        entryKey: entryKey(owner),
        server: owner.name,
        variable,
        ...bindingTo(entry),
        earlierSpellings: earlierEntries
          .filter((before) => variablesIn(before).has(variable))
          .map((before) => fingerprint(boundDestinationOf(before))),
      };
      await this.secrets.store(stored.secretKey, value);
      await this.put(withEntryIdentity(stored, { ...owner, entry }, this.definitions));

      for (const other of this.list(owner)) {
        if (isBoundTo(other, entry) || !earlierEntries.some((before) => isBoundTo(other, before))) continue;
        const earlierSpellings = [other.destinationFingerprint, ...(other.earlierSpellings ?? [])];
        await this.put({ ...other, ...bindingTo(entry), earlierSpellings });
      }
    });
  }

  /** Gives a value to an entry as it is now. The user must have agreed to that. */
  rebind(stored: StoredValue, owner: Owner, entry: Entry): Promise<void> {
    return this.update(async () => {
      const own = belongsTo(stored, owner) ? stored : reassigned(stored, owner);
      await this.assign([
        withEntryIdentity({ ...own, ...bindingTo(entry) }, { ...owner, entry }, this.definitions),
      ]);
    });
  }

  /** For an entry that is about to move. If it does not, or moves back, `follow` brings its values back. */
  move(from: Owner, to: Owner): Promise<void> {
    return this.update(() => this.assign(this.list(from).map((stored) => reassigned(stored, to))));
  }

  clear(stored: StoredValue): Promise<void> {
    return this.update(async () => {
      await this.secrets.delete(stored.secretKey);
      await this.index.delete(stored);
      this.changed.fire(stored);
    });
  }

  /** Gives the way to bring a value back as it is now, after it was replaced or cleared. */
  async restorerOf(stored: StoredValue): Promise<() => Promise<void>> {
    const value = await this.read(stored);
    return () =>
      this.update(async () => {
        if (value === undefined) return;
        await this.secrets.store(stored.secretKey, value);
        await this.assign([stored]);
      });
  }

  /** Keeps each value with its entry when that is renamed or moved. It reads no secret. */
  follow(winners: readonly Definition[]): void {
    const definitions = winners.flatMap((definition) => [definition, ...definition.hides]);
    // What a full disk keeps from being saved holds in this window, and is worked out again at the next start.
    this.update(async () => {
      this.definitions = definitions;
      await this.assign(findMoves(this.index.all, definitions).map(([stored, to]) => reassigned(stored, to)));
      for (const stored of this.index.all) {
        const owner = definitions.find((definition) => belongsTo(stored, definition));
        if (!owner?.entry || isUnused(stored, definitions)) continue;
        const current = withEntryIdentity(stored, owner, definitions);
        if (fingerprint(current) !== fingerprint(stored)) await this.index.put(current);
      }
    }).catch(logged('The stored values were not saved with their entries'));
  }

  /** Resolves when all changes so far are done, and those of other windows are read. */
  settled(): Promise<void> {
    return this.update(() => Promise.resolve());
  }

  private update<T>(change: () => Promise<T>): Promise<T> {
    return this.updates.run(() => {
      this.index.reload();
      return change();
    });
  }

  /** Saves the records. A value that one of them takes the place of is set aside, and never deleted. */
  private async assign(records: readonly StoredValue[]): Promise<void> {
    const displaced = this.index.all.filter(
      (other) =>
        !records.some(({ secretKey }) => secretKey === other.secretKey) &&
        records.some(
          ({ entryKey, variable, isDisplaced }) =>
            !isDisplaced && entryKey === other.entryKey && variable === other.variable,
        ),
    );
    for (const stored of displaced) await this.index.put({ ...stored, isDisplaced: true });
    for (const stored of records) await this.put(stored);
  }

  private async put(stored: StoredValue): Promise<void> {
    await this.index.put(stored);
    this.changed.fire(stored);
  }
}
