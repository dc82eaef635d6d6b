import type { Config } from '../config/assemble';
import { entryKey, type Definition } from '../config/entries/definition';
import { oauthOf, type RemoteEntry } from '../config/entries/entry';
import type { Source } from '../config/sources/source';
import { fingerprint, hasStrings } from '../json';

/** An entry that has been seen with a server's URL, and its sign-in there. */
export interface Holder {
  entryKey: string;
  name: string;
  /** Its file, or its map in that file. */
  place: string;
  /** Its `addressOf` as written, before variables are filled in. */
  address: string;
  /** Where its grant is. An entry without one is listed too, so that it is never taken for another one renamed. */
  secretKey?: string;
  /** It went and nothing took its place, so a later entry of another name is not this one renamed. */
  isRemoved?: boolean;
}

export type Entries = Pick<Config, 'definitions' | 'sources' | 'faults'>;

export function isHolder(value: unknown): value is Holder {
  return (
    hasStrings(value, 'entryKey', 'name', 'place', 'address') &&
    ['string', 'undefined'].includes(typeof value.secretKey)
  );
}

/**
 * What a sign-in is bound to. It is stored, so it must never change. Without the OAuth settings in it, an edited
 * entry could name its own authorization server, and receive the refresh token there.
 */
export function addressOf(entry: RemoteEntry): string {
  const oauth = oauthOf(entry);
  return fingerprint([entry.url, oauth?.clientId, oauth?.authServerMetadataUrl]);
}

const placeOf = (source: Source): string => entryKey({ source, name: '' });

export function holderFor(definition: Definition): Holder {
  const { name, source, entry } = definition;
  const address = entry && entry.type !== 'stdio' ? addressOf(entry) : '';
  return { entryKey: entryKey(definition), name, place: placeOf(source), address };
}

/** The entries in use that have this address, and bring no token of their own. */
export function entriesAt(address: string, { definitions }: Entries): Definition[] {
  return definitions.filter(
    ({ entry }) =>
      entry &&
      entry.type !== 'stdio' &&
      !Object.keys(entry.headers).some((name) => name.toLowerCase() === 'authorization') &&
      addressOf(entry) === address,
  );
}

export function keysIn({ definitions }: Entries): Set<string> {
  return new Set(definitions.flatMap((definition) => [definition, ...definition.hides]).map(entryKey));
}

/** Stands for a source's project at an address. The user's own sources have none, since every workspace has them. */
function projectOf({ folder, shared, path }: Source, address: string): string | undefined {
  const project = folder ?? (shared ? path : undefined);
  return project === undefined ? undefined : fingerprint([address, project]);
}

export function projectsIn(address: string, { sources }: Entries): string[] {
  return sources.flatMap((source) => projectOf(source, address) ?? []);
}

/**
 * The entries that the address's common grant is due to: those that a project has when it first looks, and none that
 * it adds later. `seen` has the `projectsIn` of the earlier looks.
 */
export function firstSeen(
  holders: readonly Holder[],
  seen: readonly string[],
  address: string,
  entries: Entries,
): Holder[] {
  const keys = new Set(holders.map((holder) => holder.entryKey));
  const peers = entriesAt(address, entries);
  const listed = peers.filter((peer) => keys.has(entryKey(peer)));
  const known = new Set([undefined, ...seen, ...listed.map(({ source }) => projectOf(source, address))]);
  return peers
    .filter(({ source }) => listed.length === 0 || !known.has(projectOf(source, address)))
    .map(holderFor);
}

/** Hands each sign-in to its entry's new name or file. Where that is in doubt, nobody gets it. */
export function followEntries(holders: readonly Holder[], address: string, entries: Entries): Holder[] {
  const present = keysIn(entries);
  // The entries of other workspaces are out of sight, which does not make them gone.
  const inSight = new Set(entries.sources.map(placeOf));
  for (const { source } of entries.faults) inSight.delete(placeOf(source));
  const listed = new Set(holders.map((holder) => holder.entryKey));
  const gone = holders.filter(
    (holder) => holder.address === address && inSight.has(holder.place) && !present.has(holder.entryKey),
  );
  const added = entriesAt(address, entries)
    .filter((definition) => !listed.has(entryKey(definition)))
    .map(holderFor);

  const heirs = new Map<Holder, Holder>();
  const pairBy = (field: 'name' | 'place', from: Holder[], to: Holder[]): void => {
    for (const holder of from) {
      const isAlike = (other: Holder): boolean => other[field] === holder[field];
      const [heir, rival] = to.filter(isAlike);
      if (heir && !rival && from.filter(isAlike).length === 1) heirs.set(holder, heir);
    }
  };
  pairBy('name', gone, added);
  const moved = new Set(heirs.values());
  pairBy(
    'place',
    gone.filter((holder) => !heirs.has(holder) && !holder.isRemoved),
    added.filter((holder) => !moved.has(holder)),
  );

  return holders.flatMap((holder): Holder[] => {
    const { isRemoved, ...rest } = holder;
    const heir = heirs.get(holder);
    if (heir) return [{ ...heir, secretKey: holder.secretKey }];
    if (gone.includes(holder)) return holder.secretKey === undefined ? [] : [{ ...rest, isRemoved: true }];
    return [present.has(holder.entryKey) ? rest : holder];
  });
}

/** The entries that are not listed yet. One that hides a listed entry may be that entry, halfway through a move. */
export function unlisted(holders: readonly Holder[], address: string, entries: Entries): Holder[] {
  const listed = new Set(holders.map((holder) => holder.entryKey));
  return entriesAt(address, entries)
    .filter((definition) => ![definition, ...definition.hides].some((one) => listed.has(entryKey(one))))
    .map(holderFor);
}
