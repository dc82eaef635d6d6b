import { entryKey, type Definition } from '../config/definition';
import { destinationOf, type Entry } from '../config/entry';
import { Emitter } from '../events';
import type { SecretStore } from '../host';
import { fingerprint, hasStrings } from '../json';
import type { StoredMap } from '../stored-map';
import { maskEntry } from './mask';

/** What is known of a stored value. The value itself is in the secret store, under `secretKey`. */
export interface StoredValue {
  entryKey: string;
  server: string;
  variable: string;
  secretKey: string;
  /** The command or URL that the user gave the value to: for display, and its fingerprint. */
  destination: string;
  destinationFingerprint: string;
}

export function isStoredValue(value: unknown): value is StoredValue {
  return hasStrings(
    value,
    'entryKey',
    'server',
    'variable',
    'secretKey',
    'destination',
    'destinationFingerprint',
  );
}

type Owner = Pick<Definition, 'source' | 'name'>;

/** Values of variables that the user typed, each bound to this workspace, one entry and where it leads. */
export class StoredValues {
  private readonly changed = new Emitter<StoredValue>();
  readonly onDidChange = this.changed.event;

  constructor(
    private readonly index: StoredMap<StoredValue>,
    private readonly secrets: SecretStore,
    private readonly workspaceId: string,
  ) {}

  list(owner?: Owner): StoredValue[] {
    const all = this.index.entries().map(([, stored]) => stored);
    return owner ? all.filter((stored) => stored.entryKey === entryKey(owner)) : all;
  }

  find(owner: Owner, variable: string): StoredValue | undefined {
    return this.index.get(this.secretKey(owner, variable));
  }

  async read(stored: StoredValue): Promise<string | undefined> {
    return this.secrets.get(stored.secretKey);
  }

  isBoundTo(stored: StoredValue, entry: Entry): boolean {
    return stored.destinationFingerprint === fingerprint(destinationOf(entry));
  }

  async store(owner: Owner, entry: Entry, variable: string, value: string): Promise<void> {
    const stored: StoredValue = {
      entryKey: entryKey(owner),
      server: owner.name,
      variable,
      secretKey: this.secretKey(owner, variable),
      destination: destinationOf(maskEntry(entry)),
      destinationFingerprint: fingerprint(destinationOf(entry)),
    };
    await this.secrets.store(stored.secretKey, value);
    await this.index.set(stored.secretKey, stored);
    this.changed.fire(stored);
  }

  async clear(stored: StoredValue): Promise<void> {
    await this.secrets.delete(stored.secretKey);
    await this.index.set(stored.secretKey, undefined);
    this.changed.fire(stored);
  }

  private secretKey(owner: Owner, variable: string): string {
    return `value.v1.${fingerprint([this.workspaceId, entryKey(owner), variable])}`;
  }
}
