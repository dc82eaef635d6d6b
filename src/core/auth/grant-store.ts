import { randomUUID } from 'node:crypto';
import { entryKey, type Definition } from '../config/entries/definition';
import type { SecretStore } from '../host';
import { fingerprint, isArray, isObject, parseJson } from '../json';
import { logged } from '../log';
import { Queue } from '../scheduling';
import { isGrant, type Grant } from './grant';
import {
  entriesAt,
  firstSeen,
  followEntries,
  holderFor,
  isHolder,
  keysIn,
  projectsIn,
  unlisted,
  type Entries,
  type Holder,
} from './holders';

interface List {
  holders: Holder[];
  /** The projects that have had their turn at the common grant. */
  seen: string[];
}

/**
 * The grants for one address, and the list of which entry holds which. A grant stays under its key when its entry
 * is renamed or moved, and is never copied, because a refresh token often works only once.
 */
export class GrantStore {
  /** Whatever reads a grant in order to replace it takes its turn here. */
  readonly changes = new Queue();
  private readonly listChanges = new Queue();
  private readonly listKey: string;
  /** Earlier releases kept one grant here for all entries with this address. */
  private readonly commonKey: string;

  constructor(
    address: string,
    private readonly secrets: SecretStore,
    private readonly entries: () => Entries,
  ) {
    this.listKey = `oauth.v2.holders.${address}`;
    this.commonKey = `oauth.v1.${address}`;
  }

  async read(key: string | undefined): Promise<Grant | undefined> {
    const stored = key === undefined ? undefined : parseJson((await this.secrets.get(key)) ?? '');
    return isGrant(stored) ? stored : undefined;
  }

  async write(key: string, grant: Grant): Promise<void> {
    await this.secrets.store(key, JSON.stringify(grant));
  }

  /** The key of an entry's grant. */
  async keyOf(owner: Definition): Promise<string | undefined> {
    // Most remote servers have no sign-in, and are spared the look through all entries.
    if (((await this.secrets.get(this.listKey)) ?? (await this.secrets.get(this.commonKey))) === undefined)
      return undefined;
    return this.withList(owner, (_holders, own) => Promise.resolve(own?.secretKey));
  }

  /** The names of this workspace's other entries that use the same grant. */
  sharersOf(owner: Definition): Promise<string[]> {
    return this.withList(owner, (holders, own) => Promise.resolve(this.sharers(holders, own)));
  }

  /** Gives an entry a new grant. `build` gets the grant that it replaces, unless other entries still use that. */
  put(owner: Definition, build: (replaced: Grant | undefined) => Grant): Promise<Grant> {
    return this.withList(owner, async (holders, own) => {
      const others = holders.filter((holder) => holder !== own);
      const freed = others.some(({ secretKey }) => secretKey === own?.secretKey) ? undefined : own?.secretKey;
      const grant = build(await this.read(freed));
      const secretKey = freed === undefined || freed === this.commonKey ? `oauth.v2.${randomUUID()}` : freed;
      await this.write(secretKey, grant);
      await this.saveList([...others, { ...holderFor(owner), secretKey }]);
      if (freed === this.commonKey) await this.secrets.delete(freed);
      return grant;
    });
  }

  /** Takes an entry's grant from it. Resolves with the grant, unless another entry of this workspace uses it. */
  remove(owner: Definition): Promise<Grant | undefined> {
    return this.withList(owner, async (holders, listed) => {
      // Removing an entry hands its grant to the entry that it hid, as a move does.
      const heirs = keysIn(this.entries()).has(entryKey(owner)) ? [] : owner.hides.map(entryKey);
      const own = listed ?? holders.find((holder) => heirs.includes(holder.entryKey));
      if (own?.secretKey === undefined) return undefined;
      const freed = this.sharers(holders, own).length > 0 ? undefined : own.secretKey;
      const grant = await this.read(freed);
      if (freed !== undefined) await this.secrets.delete(freed);
      await this.saveList(
        holders.map((holder) =>
          holder === own || holder.secretKey === freed ? { ...holder, secretKey: undefined } : holder,
        ),
      );
      return grant;
    });
  }

  private sharers(holders: readonly Holder[], own: Holder | undefined): string[] {
    if (own?.secretKey === undefined) return [];
    const keys = new Set(
      holders.flatMap((holder) =>
        holder !== own && holder.secretKey === own.secretKey ? holder.entryKey : [],
      ),
    );
    return entriesAt(own.address, this.entries()).flatMap((other) =>
      keys.has(entryKey(other)) ? other.name : [],
    );
  }

  /** Brings the list up to date with the configuration, and hands it to `use` with the entry's own line. */
  private withList<T>(
    owner: Definition,
    use: (holders: Holder[], own: Holder | undefined) => Promise<T>,
  ): Promise<T> {
    return this.listChanges.run(async () => {
      const stored = await this.readList();
      const { holders, seen } = await this.updated(stored, owner);
      const isInUse = stored.holders.length > 0 || holders.some(({ secretKey }) => secretKey !== undefined);
      if (isInUse && fingerprint({ holders, seen }) !== fingerprint(stored))
        await this.saveList(holders, seen).catch(logged('The sign-ins were not saved with their entries'));
      const key = entryKey(owner);
      return use(
        holders,
        holders.find((holder) => holder.entryKey === key),
      );
    });
  }

  private async updated(stored: List, owner: Definition): Promise<List> {
    const entries = this.entries();
    const { address, entryKey: key } = holderFor(owner);
    const respelled = stored.holders.map((holder) =>
      holder.entryKey === key ? { ...holder, address } : holder,
    );
    const holders = followEntries(respelled, address, entries);
    let { seen } = stored;
    const isPeer = entriesAt(address, entries).some((peer) => entryKey(peer) === key);
    if (isPeer && (await this.read(this.commonKey))) {
      const due = firstSeen(holders, seen, address, entries);
      holders.push(...due.map((holder) => ({ ...holder, secretKey: this.commonKey })));
      seen = [...new Set([...seen, ...projectsIn(address, entries)])];
    }
    return { holders: [...holders, ...unlisted(holders, address, entries)], seen };
  }

  private async readList(): Promise<List> {
    const list = parseJson((await this.secrets.get(this.listKey)) ?? '');
    const { holders, seen } = isObject(list) ? list : {};
    return {
      holders: isArray(holders) ? holders.filter(isHolder) : [],
      seen: isArray(seen) ? seen.filter((project) => typeof project === 'string') : [],
    };
  }

  private async saveList(holders: readonly Holder[], seen?: readonly string[]): Promise<void> {
    const list = (await this.read(this.commonKey))
      ? { holders, seen: seen ?? (await this.readList()).seen }
      : { holders };
    await (list.seen || holders.some(({ secretKey }) => secretKey !== undefined)
      ? this.secrets.store(this.listKey, JSON.stringify(list))
      : this.secrets.delete(this.listKey));
  }
}
