import { entryKey, type Definition } from '../config/entries/definition';
import { destinationOf, mapTexts, textsOf, type Entry } from '../config/entries/entry';
import { allVariables } from '../config/entries/variables';
import type { Scope } from '../config/sources/source';
import { fingerprint, hasStrings, isArray } from '../json';

/** What is known of a stored value. The value itself is in the secret store, under `secretKey`. */
export interface StoredValue {
  entryKey: string;
  server: string;
  variable: string;
  /** This key survives a rename or a move of the entry, so that the secret itself never has to be rewritten. */
  secretKey: string;
  /** The command or URL that the user gave the value to: for display, and its fingerprint. */
  destination: string;
  destinationFingerprint: string;
  /** Fingerprints of the same command or URL as it was written before another secret was moved out of it. */
  earlierSpellings?: string[];
  /** The entry as it was last seen, by which it is recognised under another name. */
  entryFingerprint?: string;
  scope?: Scope;
  folder?: string;
  /**
   * The keys of other entries that had the same destination at the same time, and so cannot be this entry renamed.
   */
  siblings?: string[];
  /** The key that its entry had before it moved, for an Undo. */
  movedFrom?: string;
  /** Set when another entry replaced this value's entry. The value is then unused, and kept only for an Undo. */
  isDisplaced?: boolean;
  /** It belongs to an entry of the User scope, and is used in every workspace. */
  isGlobal?: boolean;
}

export type Owner = Pick<Definition, 'source' | 'name'>;

export function isStoredValue(value: unknown): value is StoredValue {
  return (
    hasStrings(
      value,
      'entryKey',
      'server',
      'variable',
      'secretKey',
      'destination',
      'destinationFingerprint',
    ) && [value.earlierSpellings, value.siblings].every((list) => list === undefined || isArray(list))
  );
}

export function belongsTo(stored: StoredValue, owner: Owner): boolean {
  return stored.entryKey === entryKey(owner) && !stored.isDisplaced;
}

/** The command or URL, with the values that the repository gives to its variables, since those can lead elsewhere. */
export function boundDestinationOf(entry: Entry): string {
  const destination = destinationOf(entry);
  if (!entry.repositoryEnv && !entry.envFileValues) return destination;
  const used = new Set(allVariables(destination).map(({ name }) => name));
  const given = Object.entries({ ...entry.envFileValues, ...entry.repositoryEnv }).filter(([name]) =>
    used.has(name),
  );
  return [destination, ...given.map(([name, value]) => `${name}=${JSON.stringify(value)}`).sort()].join(
    ' with ',
  );
}

export function isBoundTo(stored: StoredValue, entry: Entry): boolean {
  const destination = fingerprint(boundDestinationOf(entry));
  return (
    stored.destinationFingerprint === destination || stored.earlierSpellings?.includes(destination) === true
  );
}

export function variablesIn(entry: Entry): Set<string> {
  return new Set(textsOf(entry).flatMap(({ text }) => allVariables(text).map(({ name }) => name)));
}

/** The entry as it may have been before `value` was moved out of it: written out, or as the variable's default. */
export function withValueWrittenOut(entry: Entry, variable: string, value: string): Entry[] {
  return textsOf(entry).flatMap(({ text, path }) =>
    allVariables(text)
      .filter(({ name }) => name === variable)
      .flatMap(({ index, text: reference }) =>
        [value, `${reference.slice(0, -1)}:-${value}}`].map((literal) =>
          mapTexts(entry, (other, at) =>
            String(at) === String(path)
              ? text.slice(0, index) + literal + text.slice(index + reference.length)
              : other,
          ),
        ),
      ),
  );
}
