import { mkdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { stdio } from '../core/connections/setting';
import { TestHost } from '../support/host';
import { Project } from '../support/project';
import { run } from './program';
import { serve } from './serve-setting';

/** The host's project is `packages/web` of a repository whose root has the server `db`. */
function inSubfolder() {
  const host = new TestHost();
  const root = host.project;
  mkdirSync(root.file('.git'));
  const entry = (who: string) => ({ ...stdio(host, 'plain'), env: { WHO: who } });
  root.servers({ db: entry('root') });
  host.project = new Project(root.file('packages/web'));
  host.claude.write('settings.json', { permissions: { allow: ['mcp__db'] } });
  return { host, root, entry };
}

it("calls the root's server in the root, with --trust alone", async () => {
  const { host, root } = inSubfolder();
  expect(await run(host, ['call', 'mcp__db__cwd'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('not approved'),
  });
  expect((await run(host, ['call', 'mcp__db__cwd', '--trust'])).stdout.trim()).toBe(root.path);
});

it("checks the root's file, with its paths taken from the root", async () => {
  const { host, root } = inSubfolder();
  root.write('there.js', '');
  root.servers({ a: { command: 'node', args: ['there.js'] }, b: { comand: 'node' } });
  const reports: { file: string; code: string }[] = JSON.parse((await run(host, ['check', '--json'])).stdout);
  expect(reports.map(({ file, code }) => [file, code])).toEqual([[root.file('.mcp.json'), 'key.misspelt']]);
});

it("serves the user's server of that name until the root's is approved", async () => {
  const { host, entry } = inSubfolder();
  host.claude.write('.claude.json', { mcpServers: { db: entry('user') } });
  expect(await (await serve(host)).text('db_env', { name: 'WHO' })).toBe('user');
  expect(await (await serve(host, { flags: ['--trust'] })).text('db_env', { name: 'WHO' })).toBe('root');
});

it("serves the root's servers beside those of the subfolder", async () => {
  const { host, entry } = inSubfolder();
  host.project.servers({ own: entry('web') });
  const { names } = await serve(host, { flags: ['--trust'] });
  expect(await names()).toEqual(expect.arrayContaining(['db_echo', 'own_echo']));
});
