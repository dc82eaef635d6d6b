import { symlinkSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { describeEntries } from '../../../src/core/review/describe-entry';
import type { Core } from '../../../src/core/service/core';
import { payloads } from '../../support/hook-payloads';
import { callText, open } from '../../support/core';
import { TestHost } from '../../support/host';
import { Project } from '../../support/project';
import { send } from '../agents/setting';
import { stdio } from '../connections/setting';
import { git, verdictOn } from '../permissions/setting';

/** A repository whose root has the server `db`, with `packages/web` open. */
function monorepo() {
  const host = new TestHost();
  host.project = new Project(host.project.file('repo'));
  git(host, 'init');
  host.project.write('.gitignore', 'settings.local.json');
  const entry = (who: string) => ({ ...stdio(host, 'plain'), env: { WHO: who } });
  host.project.servers({ db: entry('root') });
  const web = new Project(host.project.file('packages/web'));
  host.folders = [web.path];
  return { host, root: host.project, web, entry };
}

const states = (bay: Core) => bay.servers.all.map(({ id, status }) => `${id} ${status}`);
const who = (bay: Core, id = 'db') => callText(bay, `mcp__${id}__env`, { name: 'WHO' });
const approve = (bay: Core, id: string) => bay.servers.approve([bay.servers.get(id).definition!]);

it('loads the .mcp.json of the git root, runs it there once approved, and follows the file', async () => {
  const { host, root, entry } = monorepo();
  const bay = await open(host);
  await expect(who(bay)).rejects.toThrow(/not approved/);
  await approve(bay, 'db');
  expect(await callText(bay, 'mcp__db__cwd')).toBe(root.path);
  expect(await callText(bay, 'mcp__db__env', { name: 'CLAUDE_PROJECT_DIR' })).toBe(root.path);

  const between = root.write('packages/.mcp.json', { mcpServers: { db: entry('between') } });
  expect(bay.config.paths).toContain(between);
  await bay.config.reload(between);
  expect(states(bay)).toEqual(['db pending-approval']);
  await approve(bay, 'db');
  expect(await who(bay)).toBe('between');
});

it('climbs no further than the nearest git root, and not at all in strict mode', async () => {
  const { host } = monorepo();
  host.userSettings.strictConfig = true;
  expect(states(await open(host))).toEqual([]);
  host.userSettings = {};
  git(host, 'init', 'packages');
  expect(states(await open(host))).toEqual([]);
});

it("leaves the user's server its name until the entry from above is approved", async () => {
  const { host, entry } = monorepo();
  host.claude.write('.claude.json', { mcpServers: { db: entry('user') } });
  const bay = await open(host);
  expect(states(bay)).toEqual(['db disconnected', 'db-repo pending-approval']);
  expect(await who(bay)).toBe('user');
  const dialog = describeEntries([bay.servers.get('db-repo').definition!], bay.service);
  expect(dialog).toContain(`db, in ${host.project.file('.mcp.json')}`);
  expect(dialog).toContain('Takes the place of your own server db');

  await approve(bay, 'db-repo');
  expect(bay.servers.all.map(({ id }) => id)).toEqual(['db']);
  expect(await who(bay)).toBe('root');
  await bay.service.approvals.revoke('db', { caller: 'user' });
  expect(await who(bay)).toBe('user');
});

it('is one server for several open folders, beside the entry that one of them has itself', async () => {
  const { host, root, web, entry } = monorepo();
  host.approveAll = true;
  host.folders.push(new Project(root.file('packages/api')).path);
  expect(states(await open(host))).toEqual(['db disconnected']);
  web.servers({ db: entry('web') });
  const bay = await open(host);
  expect([await who(bay), await who(bay, 'db-repo')]).toEqual(['web', 'root']);
  host.folders = [web.path];
  await bay.config.reload();
  expect(bay.servers.all.map(({ id }) => id)).toEqual(['db']);
});

describe('its approval', () => {
  it('is the one that it has with the root open, by whatever path', async () => {
    const { host, root } = monorepo();
    host.folders = [root.path];
    await approve(await open(host), 'db');
    const link = new Project().file('link');
    symlinkSync(root.path, link, 'junction');
    host.folders = [new Project(link).file('packages/web')];
    expect(await who(await open(host))).toBe('root');
  });

  it("comes from the user's private settings at the root, and not from the subfolder's", async () => {
    const { host, root, web } = monorepo();
    web.write('.claude/settings.local.json', { enableAllProjectMcpServers: true });
    root.write('.claude/settings.json', { enableAllProjectMcpServers: true });
    const bay = await open(host);
    await bay.config.reload();
    expect(states(bay)).toEqual(['db pending-approval']);
    await bay.config.reload(root.write('.claude/settings.local.json', { enabledMcpjsonServers: ['db'] }));
    expect(states(bay)).toEqual(['db disconnected']);
  });
});

it.each([{ disabledMcpjsonServers: ['db'] }, { deniedMcpServers: [{ serverName: 'db' }] }])(
  'is kept off by %j in the subfolder',
  async (settings) => {
    const { host, web } = monorepo();
    web.write('.claude/settings.json', settings);
    expect(states(await open(host))).toEqual(['db disabled']);
  },
);

it("takes the root's allow rules and variables, which reach no other server", async () => {
  const { host, root, web, entry } = monorepo();
  host.approveAll = true;
  root.servers({ db: entry('${TEAM}') });
  web.servers({ own: entry('web') });
  host.claude.write('.claude.json', { mcpServers: { mine: entry('user') } });
  const permissions = { allow: ['mcp__db', 'mcp__own', 'mcp__mine'] };
  root.write('.claude/settings.json', { permissions, env: { TEAM: 'red' } });
  web.write('.claude/settings.json', { env: { TEAM: 'blue' } });
  const bay = await open(host);
  await bay.toolbox.complete();
  expect(['db', 'own', 'mine'].map((id) => verdictOn(bay, `mcp__${id}__echo`))).toEqual([
    'allow',
    'ask',
    'ask',
  ]);
  expect(await who(bay)).toBe('red');
});

it('is known to the hook of an agent in the subfolder', async () => {
  const { host, root, web } = monorepo();
  root.servers({ db: { command: 'x', tools: ['read'] } });
  const verdictOf = async (tool: string) => (await send(host, payloads.claude(web.path, tool, {})))?.verdict;
  expect([await verdictOf('mcp__db__read'), await verdictOf('mcp__db__wipe')]).toEqual([undefined, 'deny']);
});
