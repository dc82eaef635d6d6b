import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { systemCodeOf } from '../errors';
import { logged } from '../log';
import { replaceFile } from './replace-file';

/** The lock of a process that was killed is taken over after this long. */
const staleMilliseconds = 5000;
const maxWaitMilliseconds = 3 * staleMilliseconds;

/** Makes the folders that lead to a file, for the user alone. */
export async function makeFolderFor(path: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
}

/** Only the user can read it. */
export async function writePrivately(path: string, content: string | Buffer): Promise<void> {
  await makeFolderFor(path);
  await replaceFile(path, content, { mode: 0o600 });
}

/** Holds `<file>.lock` during the work. Another process takes it over if this one stalls. */
export async function withLock(path: string, work: () => Promise<void>): Promise<void> {
  await makeFolderFor(path);
  const release = await acquire(path, logged(`The lock on ${path} was taken over`));
  try {
    await work();
  } finally {
    await release().catch(logged(`The lock on ${path} was not released`));
  }
}

/** The library's own retries would also wait out a read-only disk. */
async function acquire(path: string, onCompromised: (error: Error) => void): Promise<() => Promise<void>> {
  const { default: lockfile } = await import('proper-lockfile');
  const deadline = performance.now() + maxWaitMilliseconds;
  for (;;) {
    try {
      return await lockfile.lock(path, { realpath: false, stale: staleMilliseconds, onCompromised });
    } catch (error) {
      if (systemCodeOf(error) !== 'ELOCKED' || performance.now() > deadline) throw error;
      await delay(5 + Math.random() * 30);
    }
  }
}
