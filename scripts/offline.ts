import { spawnSync } from 'node:child_process';
import { networkInterfaces } from 'node:os';
import { root } from './programs';

export function isOffline() {
  return Object.values(networkInterfaces())
    .flat()
    .every((address) => address?.internal);
}

/** Runs a program in a network namespace that has only loopback, since agents call home. Gives its exit code. */
export function runOffline(...words: string[]) {
  if (process.platform !== 'linux') throw new Error('This needs a network namespace, and so Linux.');
  const asRoot = process.getuid?.() === 0 ? [] : ['--map-root-user'];
  const inside = ['sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...words];
  const { status, error } = spawnSync('unshare', [...asRoot, '--net', ...inside], {
    cwd: root,
    stdio: 'inherit',
  });
  if (error) throw error;
  return status ?? 1;
}
