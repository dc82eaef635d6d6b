import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { fillTemplate, templates } from '../../src/core/authoring/templates';
import { callText, open } from '../support/core';
import { TestHost } from '../support/host';

const [major, minor] = process.versions.node.split('.').map(Number);
const runsDbhub = major > 22 || (major === 22 && minor >= 13);
/** A database that may be queried, as a postgres:// connection string. */
const postgres = process.env.PATCHBAY_TEST_POSTGRES;

async function start(host: TestHost, name: string, answers: Record<string, string> = {}) {
  const template = templates.find((candidate) => candidate.name === name)!;
  host.project.servers({ [name]: fillTemplate(template, answers) });
  host.project.write('package.json', {});
  host.approveAll = true;
  host.userSettings.permissionMode = 'bypassPermissions';
  Object.assign(host.env, { MCP_TIMEOUT: '360000', npm_config_cache: join(process.env.HOME!, 'npm') });
  const bay = await open(host);
  await bay.servers.start(bay.servers.get(name));
  return bay;
}

it('reads a file of the workspace through the Filesystem template', async () => {
  const host = new TestHost();
  const path = host.project.write('a.txt', 'Hello');
  expect(await callText(await start(host, 'filesystem'), 'mcp__filesystem__read_text_file', { path })).toBe(
    'Hello',
  );
});

it('lists the tools of the Playwright template', async () => {
  const bay = await start(new TestHost(), 'playwright');
  expect(bay.servers.get('playwright').tools.map(({ name }) => name)).toContain('browser_navigate');
});

it.runIf(runsDbhub).each([
  ['in the workspace', (host: TestHost) => ['data.db', host.project.file('data.db')]],
  [
    'with an odd name',
    (host: TestHost) => ['my data/100%25 #1.db', host.project.file('my data/100%25 #1.db')],
  ],
  ['by its full path', (host: TestHost) => [join(host.home, 'a.db'), join(host.home, 'a.db')]],
  ['in the home folder', (host: TestHost) => ['~/a.db', join(host.home, 'a.db')]],
])('queries a SQLite file %s', async (_where, placeOf) => {
  const host = new TestHost();
  const [answer, path] = placeOf(host);
  mkdirSync(dirname(path), { recursive: true });
  const fill = `new (require('node:sqlite').DatabaseSync)(process.argv[1]).exec("create table t as select 'Ada' as name")`;
  execFileSync(process.execPath, ['--no-warnings', '-e', fill, path]);
  const bay = await start(host, 'sqlite', { '<file>': answer });
  expect(await callText(bay, 'mcp__sqlite__execute_sql', { sql: 'select name from t' })).toContain('Ada');
});

it.runIf(runsDbhub && postgres)('queries a database through the Postgres template', async () => {
  const host = new TestHost();
  host.env.DATABASE_URL = postgres;
  const bay = await start(host, 'postgres');
  expect(await callText(bay, 'mcp__postgres__execute_sql', { sql: 'select version()' })).toContain(
    'PostgreSQL',
  );
});
