import { mkdir, readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { systemCodeOf } from '../errors';
import { applyTextEdits, type TextEdit } from './text';

export type Edit = (text: string) => TextEdit[];

export interface Change {
  before: string;
  after: string;
}

const maxAttempts = 20;

/** A missing file reads as an empty one. Bytes that are not UTF-8 are an error, since an edit would lose them. */
export async function readText(path: string): Promise<string> {
  const content = await readFile(path).catch((error: unknown) => {
    if (systemCodeOf(error) === 'ENOENT') return Buffer.alloc(0);
    throw error;
  });
  return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(content);
}

/**
 * Edits a file that another program may be writing. It holds `<file>.lock`, as Claude Code does for
 * `.claude.json`, and starts over when a writer that takes no lock has changed the file meanwhile.
 */
export async function editOnDisk(path: string, edit: Edit): Promise<Change> {
  const { default: lockfile } = await import('proper-lockfile');
  await mkdir(dirname(path), { recursive: true });
  const retries = { retries: 30, minTimeout: 20, maxTimeout: 500 };
  const release = await lockfile.lock(path, { realpath: false, retries, onCompromised: () => undefined });
  try {
    for (let attempt = 0; attempt < maxAttempts; attempt++) {
      const before = await readText(path);
      const after = applyTextEdits(before, edit(before));
      if ((await readText(path)) !== before) continue;
      if (after !== before) await writeFileAtomic(path, after);
      return { before, after };
    }
    throw new Error(`${path} keeps changing, so it was left as it is. Try again.`);
  } finally {
    await release().catch(() => undefined);
  }
}
