import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { open } from '../../support/core';
import { payloads, type Sender } from '../../support/hook-payloads';
import { TestHost } from '../../support/host';
import { Project } from '../../support/project';
import { disable, inWindow, windowOn } from '../storage/setting';
import { answer, listServers, send, serving, setRules, verdict } from './setting';

const names: Record<Sender, (tool: string) => string> = {
  claude: (tool) => `mcp__db__${tool}`,
  copilot: (tool) => `db-${tool}`,
  copilotInCamelCase: (tool) => `db-${tool}`,
  local: (tool) => `mcp_acme_database_${tool}`,
};
const query = { name: 'query', inputSchema: { type: 'object', properties: { sql: { type: 'string' } } } };

async function hostWithDb(fields: object = {}) {
  const host = new TestHost();
  const entry = serving(host, 'db', [query, 'drop', 'backup', 'list'], 'Acme Database Server');
  host.project.servers({ db: { ...entry, ...fields } });
  await listServers(host);
  return host;
}

describe.each(Object.keys(names) as Sender[])('for a payload of %s', (sender) => {
  const verdictOn = (host: TestHost, tool: string, args?: unknown) =>
    verdict(host, sender, names[sender](tool), args);

  it('denies and asks, and names the rule and its file', async () => {
    const host = await hostWithDb();
    host.project.write('.claude/settings.json', { permissions: { deny: ['mcp__db__drop'] } });
    host.claude.write('settings.json', { permissions: { ask: ['mcp__db__b*'] } });
    expect(await answer(host, sender, names[sender]('drop'))).toEqual({
      verdict: 'deny',
      reason: expect.stringMatching(/^mcp__db__drop is denied\. .*"mcp__db__drop".*\.claude.settings\.json/),
    });
    expect(await answer(host, sender, names[sender]('backup'))).toEqual({
      verdict: 'ask',
      reason: expect.stringMatching(/"mcp__db__b\*".*settings\.json/),
    });
    expect(await verdictOn(host, 'list')).toBe('nothing');
  });

  it('applies rules on arguments, from the private rules too', async () => {
    const host = await hostWithDb();
    host.writeRules({ version: 1, permissions: { deny: ['mcp__db__query(sql:*DROP*)'] } });
    expect(await verdictOn(host, 'query', { sql: 'drop table users' })).toBe('deny');
    expect(await verdictOn(host, 'query', { sql: 'select 1' })).toBe('nothing');
  });

  it('denies what is not exposed, or not among the tools of the entry', async () => {
    const host = await hostWithDb({ tools: ['query', 'list'] });
    host.project.write('.vscode/settings.json', { 'patchbay.exposedTools': { db: ['q*', 'drop'] } });
    expect(await verdictOn(host, 'query')).toBe('nothing');
    expect((await answer(host, sender, names[sender]('list')))?.reason).toContain('patchbay.exposedTools');
    expect((await answer(host, sender, names[sender]('drop')))?.reason).toContain('"tools" of "db"');
  });

  it('says nothing for an allow rule, a mode, or a server that is unapproved or disabled here', async () => {
    const host = await hostWithDb();
    host.approveAll = false;
    await inWindow(host, (core) => disable(core, 'db'));
    host.project.write('.vscode/settings.json', {
      'patchbay.allowedTools': ['mcp__db__list'],
      'patchbay.permissionMode': 'dontAsk',
    });
    expect([await verdictOn(host, 'list'), await verdictOn(host, 'drop')]).toEqual(['nothing', 'nothing']);
  });

  it('denies a server that the lists of servers keep out', async () => {
    const host = await hostWithDb();
    host.claude.write('settings.json', { deniedMcpServers: [{ serverName: 'db' }] });
    expect((await answer(host, sender, names[sender]('list')))?.reason).toContain('"deniedMcpServers"');
    host.claude.write('settings.json', { allowedMcpServers: [{ serverName: 'other' }] });
    expect(await verdictOn(host, 'list')).toBe('deny');
    host.claude.write('settings.json', { allowedMcpServers: [{ serverName: 'db' }] });
    expect(await verdictOn(host, 'list')).toBe('nothing');
  });
});

it('starts no server', async () => {
  const host = new TestHost();
  host.claude.write('settings.json', { enableAllProjectMcpServers: true });
  host.project.servers({ db: host.project.scripted('db', {}) });
  setRules(host, { deny: ['mcp__db__drop'] });
  expect(await verdict(host, 'copilot', 'db-drop')).toBe('deny');
  expect(host.project.starts('db')).toEqual([]);
});

it.each([
  ['claude', 'Bash'],
  ['claude', 'Read'],
  ['copilot', 'view'],
  ['copilot', 'my-extension-tool'],
  ['local', 'read_file'],
  ['local', 'vscode-websearch_search'],
] as const)("leaves %s's %s alone, even under a deny of everything", async (sender, name) => {
  const host = await hostWithDb();
  host.claude.write('settings.json', { permissions: { deny: ['*', 'Bash'] } });
  expect(await verdict(host, sender, name)).toBe('nothing');
});

it("keeps a tool out of Patchbay's own folder", async () => {
  const host = await hostWithDb();
  const path = host.stateOf().file('approvals.json');
  expect(await verdict(host, 'copilot', 'db-list', { path })).toBe('deny');
});

it('follows links and relative paths as the gate does', async () => {
  const host = await hostWithDb();
  host.project.write('secrets/key', '');
  symlinkSync('secrets', host.project.file('link'));
  setRules(host, { deny: ['mcp__db__*(path:secrets/**)'] });
  expect(await verdict(host, 'copilot', 'db-list', { path: 'link/key' })).toBe('deny');
  expect(await verdict(host, 'copilot', 'db-list', { path: 'src/key' })).toBe('nothing');
});

it('compares a long number by its digits', async () => {
  const host = await hostWithDb();
  setRules(host, { deny: ['mcp__db__drop(id:9007199254740993)'] });
  const withId = (id: string) =>
    JSON.stringify(payloads.claude(host.project.path, 'mcp__db__drop', { id: 'ID' })).replace('"ID"', id);
  expect((await send(host, withId('9007199254740993')))?.verdict).toBe('deny');
  expect(await send(host, withId('9007199254740992'))).toBeUndefined();
});

describe('finds the project', () => {
  async function repository() {
    const host = await hostWithDb();
    mkdirSync(host.project.file('.git'));
    host.project.write('.git/HEAD', 'ref: refs/heads/main\n');
    host.project.write('.claude/settings.json', { permissions: { deny: ['mcp__db__drop'] } });
    return host;
  }

  it.each(Object.keys(names) as Sender[])('from a subfolder, for %s', async (sender) => {
    const host = await repository();
    const { path } = new Project(host.project.file('packages/app'));
    expect((await send(host, payloads[sender](path, names[sender]('drop'), {})))?.verdict).toBe('deny');
  });

  it('after Claude Code has changed to a folder outside it', async () => {
    const host = await repository();
    const payload = payloads.claude(new Project().path, 'mcp__db__drop', {});
    expect(await send(host, payload)).toBeUndefined();
    host.env.CLAUDE_PROJECT_DIR = host.project.path;
    expect((await send(host, payload))?.verdict).toBe('deny');
  });

  it('of each folder of a window that is open, since the payload names only the first', async () => {
    const host = await repository();
    const first = new Project();
    const payload = payloads.local(first.path, names.local('drop'), {});
    const window = await open(windowOn(host, first.path, host.project.path));
    await expect.poll(async () => (await send(host, payload))?.verdict).toBe('deny');
    await window.close();
    expect(await send(host, payload)).toBeUndefined();
  });
});

describe('asks when it cannot decide', () => {
  it.each(['.claude/settings.json', '.vscode/settings.json'])('as under a broken %s', async (file) => {
    const host = await hostWithDb();
    host.project.write(file, '{ "permissions": { "deny": [ "patchbay.disallowedTools"');
    expect(await answer(host, 'copilot', 'db-list')).toEqual({
      verdict: 'ask',
      reason: expect.stringContaining(join(file)),
    });
    expect(await verdict(host, 'copilot', 'view')).toBe('nothing');
  });

  it('as when the file with the entry is broken', async () => {
    const host = await hostWithDb();
    host.project.write('.mcp.json', '{ "mcpServers": ');
    expect((await answer(host, 'copilot', 'db-list'))?.reason).toContain('.mcp.json cannot be read');
  });

  it('as for arguments that are no object', async () => {
    const host = await hostWithDb();
    expect(await verdict(host, 'copilot', 'db-list', '{"sql": ')).toBe('ask');
    expect(await verdict(host, 'copilot', 'db-list', [1])).toBe('ask');
  });

  it('and still denies what a rule that it can read denies', async () => {
    const host = await hostWithDb();
    host.project.write('.claude/settings.json', '{');
    setRules(host, { deny: ['mcp__db__drop'] });
    expect(await verdict(host, 'copilot', 'db-drop')).toBe('deny');
  });
});

it('reads files with a BOM, CRLF and comments as clean ones', async () => {
  const host = await hostWithDb();
  const asSaved = (data: object) =>
    `\uFEFF// Ours\r\n${JSON.stringify(data, null, 2).replaceAll('\n', '\r\n')}`;
  host.project.write('.claude/settings.json', asSaved({ permissions: { deny: ['mcp__db__drop'] } }));
  host.claude.write('.claude.json', asSaved({ mcpServers: { mine: { command: 'x', tools: ['a'] } } }));
  expect(await verdict(host, 'copilot', 'db-drop')).toBe('deny');
  expect(await verdict(host, 'claude', 'mcp__mine__a')).toBe('nothing');
  expect(await verdict(host, 'claude', 'mcp__mine__b')).toBe('deny');
});
