// Linux's sandbox covers paths and not patterns, so the files that it must cover are looked for before each start.
import type { Dirent } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { logged } from '../log';
import { guardedInGit, isEnvFile, isGuardedName } from './closed-paths';

export const maxScannedFolders = 20_000;
const foldersAtOnce = 64;

const packages = /^(?:node_modules|site-packages|__pycache__)$/;

export interface Findings {
  envFiles: string[];
  guarded: string[];
  isComplete: boolean;
}

export async function entriesOf(folder: string): Promise<Dirent[]> {
  const listing = readdir(folder, { withFileTypes: true });
  return (await listing.catch(logged(`${folder} is not searched for the sandbox`, 'debug'))) ?? [];
}

/** It goes level by level, so that a limit costs only the deepest folders, and follows no link. */
export async function scan(folders: readonly string[], skipped: ReadonlySet<string>): Promise<Findings> {
  const found: Findings = { envFiles: [], guarded: [], isComplete: true };
  const seen = new Set(folders);
  const queue = [...seen];
  const visit = async (folder: string): Promise<void> => {
    for (const entry of await entriesOf(folder)) {
      const { name } = entry;
      if (!entry.isDirectory() && !name.includes('.')) continue;
      const path = (): string => join(folder, name);
      if (name === '.git') {
        found.guarded.push(...(entry.isFile() ? [path()] : guardedInGit.map((part) => join(path(), part))));
        continue;
      }
      if (isGuardedName(name)) found.guarded.push(path());
      if (!entry.isDirectory()) {
        if (isEnvFile(name)) found.envFiles.push(path());
      } else if (packages.test(name) || skipped.has(path()) || seen.has(path())) continue;
      else if (seen.size >= maxScannedFolders) found.isComplete = false;
      else {
        seen.add(path());
        queue.push(path());
      }
    }
  };
  while (queue.length > 0) await Promise.all(queue.splice(0, foldersAtOnce).map(visit));
  return found;
}
