import { execFile } from 'node:child_process';
import { lstat } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { promisify } from 'node:util';
import which from 'which';
import { log, logged } from '../../log';
import { isInside } from './file-paths';

/** Whether git ignores a file of a `.claude` folder and does not track it. Without git, or on any doubt, it does not. */
export async function isPrivateToUser(path: string, workspaceFolder: string): Promise<boolean> {
  const folder = dirname(dirname(path));
  const isOutsideWorkspace = (program: string): boolean =>
    !isInside(folder, program) && !isInside(workspaceFolder, program);
  // A tracked link could lead to an ignored name, and Windows would run a git.exe from the current folder.
  const parent = await lstat(dirname(path)).catch(logged(`${dirname(path)} cannot be inspected`, 'debug'));
  const git = (await which('git', { all: true, nothrow: true }))?.find(isOutsideWorkspace);
  if (!parent?.isDirectory() || git === undefined) return false;
  const ask = (...args: string[]): Promise<{ stdout: string }> =>
    promisify(execFile)(git, ['-c', 'core.fsmonitor=false', ...args], { cwd: folder, timeout: 10_000 });
  try {
    await ask('check-ignore', '--quiet', '--', path);
    // On a disk that ignores letter case, a tracked `Settings.Local.json` is this file too.
    const pattern = `:(icase)${basename(dirname(path))}/${basename(path)}`;
    return (await ask('ls-files', '--', pattern)).stdout === '';
  } catch (error) {
    log.debug(`Git does not confirm that it ignores ${path}`, error);
    return false;
  }
}
