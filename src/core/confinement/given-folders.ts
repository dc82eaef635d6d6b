import type { StdioEntry } from '../config/entries/entry';

export interface GivenFolders {
  /** Absolute, with their links not followed. */
  folders: string[];
  /** The server runs in a container, so these are paths in there. */
  isContained: boolean;
}

export function givenFoldersOf(_entry: StdioEntry, _cwd: string, _home: string): GivenFolders {
  return { folders: [], isContained: false };
}
