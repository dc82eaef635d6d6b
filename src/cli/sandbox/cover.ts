// On Linux a path is opened or protected by a mount on it. That falls away when another program replaces it, and does
// not exist for a file that comes later.
import { existsSync, lstatSync, watch } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isEnvFile, isInside, type SandboxOrder } from '../../core';

/** Calls back when the mounts no longer follow the plan. `matches` are the paths that its patterns hide. */
export function watchCover(
  { home, writable, readOnly, hidden, opened, projects }: SandboxOrder['plan'],
  matches: readonly string[],
  signal: AbortSignal,
  onUncovered: (path: string) => void,
): void {
  // The server has a home folder of its own, and what lies in a hidden folder stays hidden.
  const isExposed = (path: string): boolean =>
    dirname(path) !== home && !hidden.some((other) => path.startsWith(`${other}/`));
  const covered = new Set([
    ...[...writable, ...readOnly].filter((path) => existsSync(path)),
    ...[...hidden, ...matches].filter(isExposed),
  ]);
  const folders = [...new Set([...[...covered].map((path) => dirname(path)), ...projects])];
  const isNewEnvFile = (path: string): boolean =>
    isEnvFile(basename(path)) &&
    projects.some((project) => isInside(project, path)) &&
    !opened.some((open) => isInside(open, path)) &&
    lstatSync(path, { throwIfNoEntry: false })?.isFile() === true;
  for (const folder of folders.filter((each) => existsSync(each))) {
    // Node.js calls it a rename whenever a name comes or goes.
    watch(folder, { signal, persistent: false }, (event, name) => {
      const path = join(folder, name ?? '');
      if (event === 'rename' && (covered.has(path) || isNewEnvFile(path))) onUncovered(path);
    });
  }
}
