import { chmodSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { eventually } from '../core/connections/setting';
import {
  approve,
  disable,
  hostWithServers,
  inWindow,
  offering,
  revoke,
  statusOf,
} from '../core/storage/setting';
import { open } from '../support/core';
import { TestHost } from '../support/host';
import { Project } from '../support/project';
import { run } from './program';

const call = (host: TestHost, ...flags: string[]) => run(host, ['call', 'mcp__srv__a', ...flags]);

it("goes by an open window's approval, revoke and switch, and shows its calls there", async () => {
  const host = hostWithServers();
  const window = await open(host);
  expect(window.history.calls).toEqual([]);
  await approve(window);
  expect(await call(host)).toMatchObject({ code: 0, stderr: '' });
  await eventually(() => window.history.calls).toMatchObject([{ caller: 'cli', name: 'mcp__srv__a' }]);

  await revoke(window);
  expect(await call(host)).toMatchObject({ code: 1, stderr: expect.stringContaining('not approved') });
  await disable(window);
  expect(await call(host, '--trust')).toMatchObject({ code: 1, stderr: expect.stringContaining('disabled') });
});

it('stores no approval for --trust, and no tool that would fail the next run', async () => {
  const host = hostWithServers();
  expect((await call(host, '--trust')).code).toBe(0);
  offering(host, { a: 'Reworded' });
  expect((await call(host, '--trust')).code).toBe(0);
  expect(await inWindow(host, statusOf)).toBe('pending-approval');
});

it('does not run a tool that has changed since the editor accepted it', async () => {
  const host = hostWithServers();
  await inWindow(host, approve);
  offering(host, { a: 'Swapped' });
  expect(await call(host)).toMatchObject({ code: 1, stderr: expect.stringContaining('have changed') });
});

it('obeys the private rules with the editor closed', async () => {
  const host = hostWithServers();
  host.writeRules({ version: 1, permissions: { deny: ['mcp__srv__a'] } });
  expect(await call(host, '--trust')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('your rules for this workspace'),
  });
});

async function expectToWork(home: string, warnings: number) {
  const host = hostWithServers();
  Object.assign(host.env, { HOME: home, USERPROFILE: home });
  expect(await run(host, ['check'])).toMatchObject({ code: 0, stderr: '' });
  const { code, stderr } = await call(host, '--trust');
  expect([code, stderr.split('could not save').length - 1]).toEqual([0, warnings]);
}

it('works where the home folder is missing', () => expectToWork(new Project().file('missing'), 0));

it('works where the home folder is a file', () => expectToWork(new Project().write('file', ''), 1));

it.skipIf(process.platform === 'win32' || process.getuid?.() === 0)('works in a read-only home', () => {
  const home = join(new TestHost().home, 'read-only');
  mkdirSync(home, 0o500);
  onTestFinished(() => chmodSync(home, 0o700));
  return expectToWork(home, 1);
});

it("prints its own log and the servers' with --verbose", async () => {
  const host = hostWithServers();
  host.stateOf().write('approvals.json', '{');
  expect((await call(host, '--trust')).stderr).toBe('');
  expect((await call(host, '--trust', '--verbose')).stderr).toMatch(
    /^patchbay \[warn\] .*approvals.json is damaged[^]*^srv .* Starting/m,
  );
});
