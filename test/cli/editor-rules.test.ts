import { utimesSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { entryFor, git } from '../core/permissions/setting';
import { open } from '../support/core';
import { TestHost } from '../support/host';
import { Project } from '../support/project';
import { run } from './program';

const settingsFile = '.vscode/settings.json';
const remote = { type: 'http', url: 'http://127.0.0.1:1/mcp' };

/** A project with the server `srv`, and editor settings that were saved long ago. */
function hostWith(settings: unknown) {
  const host = new TestHost();
  host.project.servers({ srv: entryFor(host, 'srv') });
  utimesSync(host.project.write(settingsFile, settings), 1, 1);
  return host;
}

const call = (host: TestHost, tool: string, args: object = {}) =>
  run(host, ['call', '--trust', `mcp__srv__${tool}`, JSON.stringify(args)]);

describe('call and tools', () => {
  it("hold to a team's rule on an argument, and name it with its file", async () => {
    const host = hostWith({ 'patchbay.disallowedTools': ['mcp__srv__tool(sql:*DROP*)'] });
    const { code, stderr } = await call(host, 'tool', { sql: 'drop table a' });
    expect(code).toBe(1);
    expect(stderr).toContain('The deny rule "mcp__srv__tool(sql:*DROP*)" in .vscode/settings.json matches.');
    expect((await call(host, 'tool', { sql: 'select 1' })).code).toBe(0);
    expect(host.project.calls('srv')).toEqual(['tool']);
  });

  it('hold to ask rules and exposed tools', async () => {
    const host = hostWith({
      'patchbay.askTools': ['mcp__srv__peek'],
      'patchbay.exposedTools': { srv: ['peek', 'get_*'] },
    });
    const { stdout } = await run(host, ['tools', '--trust']);
    expect(stdout.match(/mcp__\w+/g)?.sort()).toEqual(['mcp__srv__get_item', 'mcp__srv__peek']);
    expect((await call(host, 'peek')).stderr).toContain('no terminal to ask on');
    expect((await call(host, 'erase')).stderr).toContain('patchbay.exposedTools, in .vscode/settings.json');
    expect(host.project.calls('srv')).toEqual([]);
  });

  it('refuse two different lists of exposed tools for one server, and name the cause', async () => {
    const host = hostWith({ 'patchbay.exposedTools.srv': ['peek'], 'patchbay.exposedTools': { srv: ['*'] } });
    expect((await call(host, 'erase')).stderr).toContain('two lists for "srv"');
    expect(host.project.calls('srv')).toEqual([]);
  });

  it("hold to the git root's rules in a subfolder", async () => {
    const host = hostWith({ 'patchbay.disallowedTools': ['mcp__srv__erase'] });
    git(host, 'init');
    const path = host.project.file(settingsFile);
    host.project = new Project(host.project.file('app'));
    host.project.servers({ srv: entryFor(host, 'srv') });
    expect((await call(host, 'erase')).stderr).toContain(`in ${path} matches`);
  });

  it("hold to the user's settings once a window has been open", async () => {
    const host = hostWith({});
    host.userSettings = { disallowedTools: ['mcp__srv__erase'] };
    await (await open(host)).close();
    const path = new Project(host.home).file('settings.json');
    expect((await call(host, 'erase')).stderr).toContain(`in user settings (${path}) matches`);
  });

  it('read no other setting, so they start nothing new', async () => {
    const host = new TestHost();
    const named = host.project.write('more.json', { mcpServers: { named: entryFor(host, 'named') } });
    const settings = { servers: { inline: entryFor(host, 'inline') }, configFiles: [named] };
    host.userSettings = settings;
    await (await open(host)).close();
    host.project.servers({ srv: entryFor(host, 'srv') });
    host.project.write(settingsFile, { patchbay: { ...settings, strictConfig: true, askTools: ['mcp__x'] } });
    const { code, stdout } = await run(host, ['tools', '--trust']);
    expect([code, [...new Set(stdout.match(/mcp__[a-z]+/g))]]).toEqual([0, ['mcp__srv']]);
    expect([host.project.starts('inline'), host.project.starts('named')]).toEqual([[], []]);
  });

  it('run nothing under rules that are cut off, and ignore a broken file that has nothing of ours', async () => {
    const cut = hostWith('{ "patchbay.disallowedTools": ["mcp__srv__era');
    expect((await call(cut, 'erase')).stderr).toContain('The rules in .vscode/settings.json cannot be read');
    expect(cut.project.calls('srv')).toEqual([]);
    const foreign = hostWith('{ "cSpell.words": ["mcp-patchbay", "patchbay"] "editor.tabSize": ');
    expect(await call(foreign, 'erase')).toMatchObject({ code: 0, stderr: '' });
  });
});

describe('check --strict', () => {
  async function check(settings: unknown, { claude = {}, files = [] as string[] } = {}) {
    const host = hostWith(settings);
    host.project.servers({ github: remote });
    host.project.write('.claude/settings.json', { permissions: claude });
    const { code, stdout } = await run(host, ['check', '--strict', ...files]);
    return { code, lines: stdout.replaceAll('\\', '/').trim().split('\n') };
  }

  it('gives each finding on a rule as information, in either spelling', async () => {
    const { code, lines } = await check({
      'patchbay.disallowedTools': ['mcp__githb__push', 'mcp__github__a(', 7],
      patchbay: { allowedTools: ['mcp__*', 'mcp__github__a'] },
    });
    expect(code).toBe(0);
    expect(lines.map((line) => line.replace(/(information): .* \[/, '$1 ['))).toEqual([
      '.vscode/settings.json:3:5: information [rule.unmatched]',
      '.vscode/settings.json:4:5: information [rule.invalid]',
      '.vscode/settings.json:5:5: information [rule.invalid]',
      '.vscode/settings.json:9:7: information [rule.skipped]',
      '.vscode/settings.json:10:7: information [rule.shadowed]',
      '0 errors and 0 warnings in 3 files.',
    ]);
  });

  it("does not fail where an editor's rule overrides one of another file", async () => {
    const settings = { 'patchbay.disallowedTools': ['mcp__github'] };
    const { code, lines } = await check(settings, { claude: { allow: ['mcp__github__push'] } });
    expect([code, lines[0]]).toEqual([0, expect.stringMatching(/^\.claude.*information.*rule\.shadowed/)]);
    const claude = { allow: ['mcp__github__push'], ask: ['mcp__github__push'] };
    expect((await check(settings, { claude })).code).toBe(1);
  });

  it.each([
    ['other settings of ours', { 'patchbay.servers': { a__b: {} }, 'patchbay.configFiles': ['none.json'] }],
    ["another extension's syntax error", '{ "editor.tabSize": }'],
  ])('passes over a file that has only %s', async (_name, settings) => {
    expect(await check(settings)).toEqual({ code: 0, lines: ['0 errors and 0 warnings in 2 files.'] });
  });

  it('gives a syntax error among the rules as information', async () => {
    const { code, lines } = await check('{ "patchbay.askTools": [ }');
    expect([code, lines[0]]).toEqual([0, expect.stringMatching(/^\.vscode.*information.*syntax\.invalid/)]);
  });

  it('checks only the rules of a file that is named', async () => {
    const settings = { 'patchbay.servers': { a__b: {} }, 'patchbay.askTools': ['mcp__githb'] };
    expect(await check(settings, { files: [settingsFile] })).toEqual({
      code: 0,
      lines: [expect.stringContaining('[rule.unmatched]'), '0 errors and 0 warnings in 1 file.'],
    });
  });
});
