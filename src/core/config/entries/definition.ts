import { dirname } from 'node:path';
import { serves, type Source } from '../sources/source';
import type { Entry } from './entry';
import type { Places } from './variables';

/** A named entry of one source. */
export interface Definition {
  name: string;
  source: Source;
  /** Undefined when it cannot be loaded, and then `fault` says why. */
  entry: Entry | undefined;
  fault?: string;
  /**
   * The entry where neither the environment nor a stored value overrides its `envFile`. An approval of that covers
   * it too, so one that was given in a window holds in a terminal that exports the file's variables.
   */
  withoutOverrides?: Entry;
  /** The entries of the same name that lose to this one. */
  hides: Definition[];
}

/** The key of an entry in stored state. It survives edits of the entry, and its format must never change. */
export function entryKey({ source, name }: Pick<Definition, 'source' | 'name'>): string {
  return JSON.stringify([source.path, source.format === 'claude-state' ? (source.folder ?? '') : '', name]);
}

export function placesOf(source: Source, folders: readonly string[], home: string): Places {
  return { folder: source.folder ?? folders[0] ?? home, home, fileFolder: dirname(source.path) };
}

/**
 * Picks the entry that wins for each name, from a list in order of precedence. Entries of different workspace
 * folders do not compete. An entry that cannot load loses to one that can, as in Claude Code. An entry
 * from a folder above stays in use while one of the folders below has none of its own.
 */
export function resolvePrecedence(all: readonly Omit<Definition, 'hides'>[]): Definition[] {
  const byName = new Map<string, Definition[]>(all.map(({ name }) => [name, []]));
  for (const found of all.toSorted((a, b) => Number(!a.entry) - Number(!b.entry))) {
    const definition = { ...found, hides: [] };
    const { folder, below = [folder], path, format } = found.source;
    const winners = byName.get(found.name) ?? [];
    const rivals = below.map((each) => winners.find(({ source }) => serves(source, each)));
    const winner = rivals.includes(undefined) ? undefined : rivals[0];
    if (!winner) winners.push(definition);
    else if (winner.source.path !== path || format !== 'mcp-json') winner.hides.push(definition);
  }
  return [...byName.values()].flat();
}
