import { resolve } from 'node:path';
import type { Entry } from '../config/entries/entry';
import type { Places } from '../config/entries/variables';
import { isInside } from '../config/sources/file-paths';
import { followLinks } from '../storage/location';
import { givenFoldersOf } from './given-folders';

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
  /** Those that its entry gives and that lie outside the workspace, with their links followed. */
  outside: string[];
}

export interface RootsContext {
  places: Places;
  /** The roots of a server that is given no folder. */
  defaults: readonly string[];
  workspaceFolders: readonly string[];
  settings: RootSettings;
}

const holds = (folder: string, path: string): boolean => isInside(followLinks(folder), followLinks(path));

/** What lies in both. */
function narrow(roots: readonly string[], limits: readonly string[]): string[] {
  return roots.flatMap((root) =>
    limits.some((limit) => holds(limit, root)) ? root : limits.filter((limit) => holds(root, limit)),
  );
}

/** `entry` has its variables expanded. */
export function rootsOf(entry: Entry | undefined, context: RootsContext): Roots {
  const { places, defaults, workspaceFolders, settings } = context;
  const [chosen, ...others] = settings.own;
  const given =
    !chosen && entry?.type === 'stdio'
      ? givenFoldersOf(entry, resolve(places.folder, entry.cwd ?? '.'), places.home)
      : { folders: [], isContained: false };
  const widest = chosen ?? (given.folders.length > 0 ? given.folders : defaults);
  const folders = [...new Set([...others, ...settings.repository].reduce(narrow, widest))];
  const named = given.isContained ? [] : given.folders;
  const isOutside = (folder: string): boolean =>
    ![...workspaceFolders, ...defaults].some((open) => holds(open, folder));
  return {
    folders,
    isDefault: widest === defaults && settings.repository.length === 0,
    outside: named.filter(isOutside).map((folder) => followLinks(folder)),
  };
}
