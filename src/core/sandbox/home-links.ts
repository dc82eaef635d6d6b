// A dotfile manager keeps the real files elsewhere, and leaves links in the usual places.
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { followLinks } from '../storage/location';
import { entriesOf } from './scan';

async function targetsIn(
  folder: string,
  isWanted: (name: string) => boolean = () => true,
): Promise<string[]> {
  if (!existsSync(folder) || !statSync(folder).isDirectory()) return [];
  return (await entriesOf(folder))
    .filter((entry) => entry.isSymbolicLink() && isWanted(entry.name))
    .map(({ name }) => followLinks(join(folder, name)));
}

/** The files that links directly in these folders lead to. */
export async function linkedFilesOf(folders: readonly string[]): Promise<string[]> {
  const targets = await Promise.all(folders.map((folder) => targetsIn(folder)));
  return targets.flat().filter((path) => existsSync(path) && statSync(path).isFile());
}

/** Where the dotfiles of the home folder really are. */
export async function linkedDotfilesOf(home: string): Promise<string[]> {
  const inHome = await targetsIn(home, (name) => name.startsWith('.'));
  return [...inHome, ...(await targetsIn(join(home, '.config')))];
}
