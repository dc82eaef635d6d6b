// Runs every *.bench.ts here, or those named on the command line, each in a process and a home of its own.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildSync } from 'esbuild';

const wanted = process.argv.slice(2);
const all = readdirSync(import.meta.dirname).flatMap((file) => /^(.+)\.bench\.ts$/.exec(file)?.[1] ?? []);

/** These time the core in their own process. `tsx` slows each closure by naming it, which the product does not. */
const bundled = ['calls', 'load', 'sandbox'];

function argumentsFor(name: string) {
  const source = join(import.meta.dirname, `${name}.bench.ts`);
  if (!bundled.includes(name)) return ['--import', 'tsx', source];
  // Two folders below the root, like the test support that it includes.
  const outfile = join(import.meta.dirname, `../node_modules/.bench/${name}.mjs`);
  buildSync({
    entryPoints: [source],
    outfile,
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
  });
  return [outfile];
}

for (const name of wanted.length > 0 ? wanted : all) {
  console.log(`\n# ${name}`);
  const home = mkdtempSync(join(tmpdir(), 'patchbay-bench-'));
  const { status } = spawnSync(process.execPath, ['--expose-gc', ...argumentsFor(name)], {
    stdio: 'inherit',
    env: {
      ...process.env,
      HOME: home,
      USERPROFILE: home,
      CLAUDE_CONFIG_DIR: join(home, '.claude'),
      PATCHBAY_HOME: undefined,
      XDG_STATE_HOME: undefined,
      LOCALAPPDATA: undefined,
    },
  });
  rmSync(home, { recursive: true, force: true });
  if (status !== 0) process.exitCode = 1;
}
