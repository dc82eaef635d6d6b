import { existsSync } from 'node:fs';
import { mkdir, readFile, rm, rmdir, stat } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { systemCodeOf } from '../../errors';
import { log, logged } from '../../log';
import { replaceFile } from '../../storage/replace-file';
import { maxStateBytes, tooLarge } from '../limits';
import { applyTextEdits, type TextEdit } from './text';

export type Edit = (text: string) => TextEdit[];

export interface FileChange {
  before: string;
  after: string;
  /** Present when the change made the file: the folders that it made on the way, innermost first. */
  created?: { folders: string[] };
}

const maxAttempts = 20;

/** Files that hold one user's servers, with their tokens. */
const privateNames = new Set(['.claude.json', 'settings.local.json']);

/** A missing file reads as an empty one. Bytes that are not UTF-8 are an error, since an edit would lose them. */
export async function readText(path: string): Promise<string> {
  const read = async (): Promise<Buffer> => {
    if ((await stat(path)).size > maxStateBytes)
      throw new Error(`${path} is not read. ${tooLarge(maxStateBytes)}`);
    return readFile(path);
  };
  const content = await read().catch((error: unknown) => {
    if (systemCodeOf(error) === 'ENOENT') return Buffer.alloc(0);
    throw error;
  });
  return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(content);
}

/** Holds `<file>.lock` during the work, as Claude Code does for `.claude.json`. */
async function withLock<T>(path: string, work: () => Promise<T>): Promise<T> {
  const { default: lockfile } = await import('proper-lockfile');
  const retries = { retries: 30, minTimeout: 20, maxTimeout: 500 };
  const release = await lockfile.lock(path, {
    realpath: false,
    retries,
    onCompromised: logged(`The lock on ${path} was lost during an edit`),
  });
  try {
    return await work();
  } finally {
    await release().catch(logged(`The lock on ${path} was not released`));
  }
}

function missingFolders(path: string): string[] {
  const folder = dirname(path);
  return folder === path || existsSync(folder) ? [] : [folder, ...missingFolders(folder)];
}

async function removeEmptyFolders(folders: readonly string[]): Promise<void> {
  for (const folder of folders) {
    await rmdir(folder).catch((error: unknown) => {
      // A folder that is not empty is meant to stay. Some systems report that as EEXIST.
      const isExpected = ['ENOTEMPTY', 'EEXIST', 'ENOENT'].includes(systemCodeOf(error) ?? '');
      if (!isExpected) log.debug(`The folder ${folder} was not removed`, error);
    });
  }
}

/**
 * Edits a file that another program may be writing. It holds the file's lock, and starts over when a writer
 * that takes no lock has changed the file meanwhile. A private file that gets its first content has mode 0600.
 */
export async function editOnDisk(path: string, edit: Edit): Promise<FileChange> {
  const folders = missingFolders(path);
  await mkdir(dirname(path), { recursive: true });
  const write = async (): Promise<FileChange> => {
    for (let attempt = 0; attempt < maxAttempts; attempt++) {
      const before = await readText(path);
      const after = applyTextEdits(before, edit(before));
      if ((await readText(path)) !== before) continue;
      if (after === before) return { before, after };
      const isNew = !existsSync(path);
      await replaceFile(
        path,
        after,
        before === '' && privateNames.has(basename(path)) ? { mode: 0o600 } : {},
      );
      return { before, after, ...(isNew && { created: { folders } }) };
    }
    throw new Error(`${path} keeps changing, so it was left as it is. Try again.`);
  };
  return withLock(path, write).finally(() => removeEmptyFolders(folders));
}

/** Deletes the file and the folders that a change created, unless the file has changed since. Says whether it is gone. */
export async function removeCreated(path: string, { after, created }: FileChange): Promise<boolean> {
  if (!created) return false;
  const remove = async (): Promise<void> => {
    if ((await readText(path)) === after) await rm(path, { force: true });
  };
  if (existsSync(path)) await withLock(path, remove);
  await removeEmptyFolders(created.folders);
  return !existsSync(path);
}
