import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, it, onTestFinished } from 'vitest';
import { open } from '../../support/core';
import { TestHost } from '../../support/host';
import { calledIn, disable, hostWithServers, inWindow, keyOf, statusOf } from './setting';

async function buildWriter(folder: string) {
  const outfile = join(folder, 'writer.mjs');
  await build({
    entryPoints: [join(import.meta.dirname, 'writer.ts')],
    outfile,
    bundle: true,
    platform: 'node',
    format: 'esm',
    mainFields: ['module', 'main'],
    banner: {
      js: "import { createRequire as requireFor } from 'node:module'; const require = requireFor(import.meta.url), __filename = import.meta.filename;",
    },
  });
  return outfile;
}

it('loses no update when four processes write at once', async () => {
  const host = new TestHost();
  const [writers, count] = [['w', 'x', 'y', 'z'], 12];
  const names = writers
    .flatMap((own) => Array.from({ length: count }, (_, index) => `${own}-${index}`))
    .sort();
  host.project.servers(Object.fromEntries(['shared', ...names].map((name) => [name, { command: name }])));
  const program = await buildWriter(host.home);

  const children = writers.map((own) =>
    spawn(process.execPath, [program, host.project.path, host.home, own, String(count)], { env: host.env }),
  );
  let stderr = '';
  for (const child of children) {
    onTestFinished(() => void child.kill());
    child.stderr.on('data', (text) => (stderr += text));
  }
  const ends = children.map((child) => once(child, 'close'));
  // Each has read the state before any of them writes it.
  await Promise.all(children.map(({ stdout }, index) => Promise.race([once(stdout, 'data'), ends[index]])));
  for (const { stdin } of children) stdin.end();
  expect([(await Promise.all(ends)).map(([code]) => code), stderr]).toEqual([[0, 0, 0, 0], '']);

  const core = await open(host);
  const having = (holds: (server: (typeof core.servers.all)[number]) => boolean) =>
    core.servers.all.filter(holds).map(({ id }) => id);
  expect(having(({ hasApproval }) => hasApproval)).toEqual(names);
  expect(having(({ status }) => status === 'disabled')).toEqual(names);
  expect(calledIn(core).sort()).toEqual(names);
  const { items } = JSON.parse(host.stateOf().read('known-tools.json'));
  expect(Object.keys(items[keyOf(host, 'shared')]).sort()).toEqual(names);
});

it('takes over the lock of a process that was killed', async () => {
  const host = hostWithServers();
  const lock = host.stateOf().file('switches.json.lock');
  mkdirSync(lock);
  utimesSync(lock, 1, 1);
  await inWindow(host, disable);
  expect([await inWindow(host, statusOf), host.warnings]).toEqual(['disabled', []]);
});
