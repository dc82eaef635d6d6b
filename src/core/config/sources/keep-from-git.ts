import { existsSync, lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { editOnDisk, readText } from '../jsonc/edit-on-disk';
import { insert } from '../jsonc/text';
import { grantsIn, parseSettingsFile } from './claude-files';
import { isPrivateToUser } from './git';

/** It also names itself, and so leaves nothing for the user to commit. */
export const ownIgnoreFile = { name: '.gitignore', text: '/.gitignore\n/settings.local.json\n' };

/** Has git ignore a `settings.local.json`. Resolves with the reason where that cannot be done. */
export async function keepFromGit(path: string, folder: string): Promise<string | undefined> {
  if (await isPrivateToUser(path, folder)) return undefined;
  // Once git ignores the file it counts as the user's own, along with whatever it came with.
  if (grantsIn(parseSettingsFile(Buffer.from(await readText(path)))))
    return `${path} holds servers, approvals or allow rules, and git does not ignore it.`;
  const ignoreFile = join(dirname(path), ownIgnoreFile.name);
  const isLink = lstatSync(dirname(path), { throwIfNoEntry: false })?.isSymbolicLink();
  if (!existsSync(ignoreFile) && !isLink) await editOnDisk(ignoreFile, () => [insert(0, ownIgnoreFile.text)]);
  return (await isPrivateToUser(path, folder)) ? undefined : `git tracks ${path}, or does not ignore it.`;
}
