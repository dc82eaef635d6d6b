// Runs the tests of real agents in a network namespace that has only loopback, since the agents call home.
import { spawnSync } from 'node:child_process';
import { programPath, root } from './programs';

if (process.platform !== 'linux') throw new Error('These tests need a network namespace, and so Linux.');
// Nothing can be installed from inside.
for (const name of ['copilot', 'code-server-current'] as const) programPath(name);

const inside = [
  'sh',
  '-c',
  'ip link set lo up && exec "$@"',
  'sh',
  'npx',
  'vitest',
  'run',
  '--project',
  'agents',
];
const asRoot = process.getuid?.() === 0 ? [] : ['--map-root-user'];
const { status, error } = spawnSync('unshare', [...asRoot, '--net', ...inside, ...process.argv.slice(2)], {
  cwd: root,
  stdio: 'inherit',
});
if (error) throw error;
process.exitCode = status ?? 1;
