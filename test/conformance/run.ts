// Runs the scenarios that each revision requires of a client. One at a time, because some measure delays.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { build } from 'esbuild';
import { programPath, root } from '../../scripts/programs';

const required = { '2025-11-25': 18, '2026-07-28': 32 };
const only = process.argv.slice(2);

const client = '.cache/conformance/client.mjs';
await build({
  entryPoints: [join(root, 'test/conformance/client.ts')],
  outfile: join(root, client),
  bundle: true,
  format: 'esm',
  platform: 'node',
  packages: 'external',
});

// The suite needs Node 24. The client runs on the Node that runs this.
const node = programPath('node');
const suite = (...args: string[]) =>
  spawnSync(
    node,
    [
      '--import',
      './test/servers/loopback.mjs',
      'node_modules/@modelcontextprotocol/conformance/dist/index.js',
      ...args,
    ],
    { cwd: root, encoding: 'utf8' },
  );

for (const [revision, count] of Object.entries(required)) {
  const listing = /^Client scenarios.*?\n\n/ms.exec(suite('list', '--requirements', revision).stdout)?.[0];
  const scenarios = listing?.match(/(?<=^ {2}- )\S+/gm) ?? [];
  if (scenarios.length !== count)
    throw new Error(`The suite lists ${scenarios.length} scenarios for ${revision}, not ${count}.`);

  const wanted = scenarios.filter((scenario) => only.length === 0 || only.includes(scenario));
  const passed = wanted.filter((scenario) => {
    const command = `"${process.execPath}" ${client}`;
    const { status, stdout, stderr } = suite(
      'client',
      '--command',
      command,
      '--scenario',
      scenario,
      '--spec-version',
      revision,
    );
    const hasPassed = status === 0 && /OVERALL: PASSED/.test(stdout + stderr);
    if (!hasPassed) console.log(`${revision} ${scenario} failed:\n${stderr}${stdout}`);
    return hasPassed;
  });
  console.log(`${revision}: ${passed.length}/${wanted.length} scenarios passed`);
  if (passed.length < wanted.length) process.exitCode = 1;
}
