import { join, sep } from 'node:path';
import type { Entry } from '../config/entries/entry';
import { maxListItems } from '../config/entries/sandbox-keys';
import type { Environment, Places } from '../config/entries/variables';
import { isInside } from '../config/sources/file-paths';
import { Disk } from './disk';
import { givenFoldersOf, type GivenFolders } from './given-folders';

/** What `patchbay.roots` says of a server, as absolute paths. Each list comes from one level. */
export interface RootSettings {
  own: string[][];
  repository: string[][];
}

export interface Roots {
  /** The folders that the server is told to work in. */
  folders: string[];
  /** Whether they are the workspace's, since nothing names others. */
  isDefault: boolean;
  /** Those that the repository leads out of the workspace, with their links followed, and before any narrowing. */
  outside: string[];
  /** For each of `outside`, the path that leads to it. */
  outsideAsGiven: string[];
  /** Texts of its entry that may turn out to be roots, once their variables have values. */
  unresolved: string[];
}

export interface RootsContext {
  places: Places;
  /** What a shell in the entry would find in its variables. */
  env?: Environment;
  /** The roots of a server that is given no folder. */
  defaults: readonly string[];
  workspaceFolders: readonly string[];
  settings: RootSettings;
}

const noneGiven: GivenFolders = { folders: [], unresolved: [], isContained: false };

/** What lies in both. */
function narrow(
  roots: readonly string[],
  limits: readonly string[],
  realPathOf: (path: string) => string,
): string[] {
  // Each is compared with each, for which `isInside` is too slow.
  const withPrefix = (path: string): { path: string; prefix: string } => {
    const prefix = join(realPathOf(path), sep);
    return { path, prefix: sep === '/' ? prefix : prefix.toLowerCase() };
  };
  const bounds = limits.map(withPrefix);
  const within = roots
    .slice(0, maxListItems)
    .map(withPrefix)
    .flatMap((root) =>
      bounds.some(({ prefix }) => root.prefix.startsWith(prefix))
        ? root.path
        : bounds.filter(({ prefix }) => prefix.startsWith(root.prefix)).map(({ path }) => path),
    );
  return [...new Set(within)];
}

/** `entry` has its variables expanded. */
export function rootsOf(entry: Entry | undefined, context: RootsContext): Roots {
  const { places, env, defaults, workspaceFolders, settings } = context;
  const opened = [...workspaceFolders, ...defaults];
  const disk = new Disk([...opened, places.home]);
  const [chosen, ...others] = settings.own;
  const given = !chosen && entry?.type === 'stdio' ? givenFoldersOf(entry, places, disk, env) : noneGiven;
  const realPathOf = (path: string): string => (given.isContained ? path : disk.realPathOf(path));
  const isAsOpened = (path: string): boolean => opened.some((folder) => isInside(folder, path));
  const isOutside = (path: string): boolean => {
    if (opened.some((folder) => disk.isPlainlyIn(folder, path))) return false;
    const real = realPathOf(path);
    return !isAsOpened(real) && !opened.some((folder) => isInside(realPathOf(folder), real));
  };
  // A folder of the workspace is the repository's to turn into a link, even where the user names it.
  const outside = (chosen?.filter(isAsOpened) ?? (given.isContained ? [] : given.folders)).filter(isOutside);

  const widest = chosen ?? (given.folders.length > 0 ? given.folders : defaults);
  const limits = [...others, ...settings.repository];
  const folders = limits.reduce((roots, each) => narrow(roots, each, realPathOf), [...new Set(widest)]);
  return {
    // Where not every path could be looked at, any of them may lead anywhere.
    folders: disk.isExhausted ? [] : folders,
    isDefault: widest === defaults && limits.length === 0 && !disk.isExhausted,
    outside: outside.map(realPathOf),
    outsideAsGiven: outside,
    unresolved: given.unresolved,
  };
}
