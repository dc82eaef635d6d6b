// Runs every *.bench.ts here, or those named on the command line, each in a process and a home of its own.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const wanted = process.argv.slice(2);
const all = readdirSync(import.meta.dirname).flatMap((file) => /^(.+)\.bench\.ts$/.exec(file)?.[1] ?? []);

for (const name of wanted.length > 0 ? wanted : all) {
  console.log(`\n# ${name}`);
  const home = mkdtempSync(join(tmpdir(), 'patchbay-bench-'));
  const { status } = spawnSync(
    process.execPath,
    ['--expose-gc', '--import', 'tsx', join(import.meta.dirname, `${name}.bench.ts`)],
    {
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
    },
  );
  rmSync(home, { recursive: true, force: true });
  if (status !== 0) process.exitCode = 1;
}
