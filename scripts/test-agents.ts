// Runs the tests of real agents without a network.
import { runOffline } from './offline';
import { programPath } from './programs';

// Nothing can be installed from inside.
for (const name of ['copilot', 'inspector', 'code-server-current'] as const) programPath(name);

process.exitCode = runOffline('npx', 'vitest', 'run', '--project', 'agents', ...process.argv.slice(2));
