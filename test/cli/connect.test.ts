import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { eventually } from '../core/connections/setting';
import { TestHost } from '../support/host';
import { Project } from '../support/project';
import { run } from './program';
import { openWindow, serve } from './serve-setting';

const copilotSwitches = '.github/copilot/settings.local.json';
const claudeSwitches = '.claude/settings.local.json';
const records = '.local/state/mcp-patchbay/agents/connections.json';

const git = (project: Project, ...args: string[]) =>
  execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@t', ...args], {
    cwd: project.path,
    encoding: 'utf8',
  });
const json = (folder: Project, name: string) => JSON.parse(folder.read(name));

function withDb(project: Project, more = {}) {
  project.servers({ db: project.scripted('db', { tools: [{ name: 'echo' }] }), ...more });
  project.write('.gitignore', '.scripts\n');
  if (!project.has('.git')) git(project, 'init', '-q');
  git(project, 'add', '.');
  git(project, 'commit', '-qm', 'Start');
  return project;
}

function setting() {
  const host = new TestHost();
  withDb(host.project);
  host.claude.write('settings.json', {
    enableAllProjectMcpServers: true,
    permissions: { allow: ['mcp__db'] },
  });
  return { host, project: host.project, home: new Project(host.home) };
}

/** Each file's text and each folder, but for Patchbay's state and what servers and git keep. */
function contentOf(...folders: Project[]) {
  return folders.flatMap(({ path }) =>
    readdirSync(path, { recursive: true, encoding: 'utf8' })
      .filter((name) => !/^\.(local|git|scripts)(\/|$)/.test(name))
      .sort()
      .map((name) => [name, statSync(join(path, name)).isFile() && readFileSync(join(path, name), 'utf8')]),
  );
}

const inFolder = (host: TestHost, project: Project) =>
  Object.assign(Object.create(host), { project }) as TestHost;

describe.each(['copilot', 'claude'])('connecting %s', (agent) => {
  const entryOf = ({ host, home, project }: ReturnType<typeof setting>) =>
    agent === 'copilot'
      ? json(home, '.copilot/mcp-config.json').mcpServers.patchbay
      : json(host.claude, '.claude.json').projects[project.path].mcpServers.patchbay;
  const switchesIn = (project: Project) =>
    agent === 'copilot'
      ? json(project, copilotSwitches).disabledMcpServers
      : json(project, claudeSwitches).disabledMcpjsonServers;

  it('gives it a working entry and the guard, switches its copy off, and leaves git nothing to see', async () => {
    const given = setting();
    const { host, project } = given;
    expect(await run(host, ['connect', agent])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(': connected'),
    });
    expect(switchesIn(project)).toEqual(['db']);
    expect(git(project, 'status', '--porcelain')).toBe('');
    const { names, text } = await serve(host, { entry: entryOf(given) });
    expect([await names(), await text('db_echo')]).toEqual([['db_echo'], '{}']);
    const status = async () =>
      JSON.parse((await run(host, ['guard', 'status', '--agent', agent, '--json'])).stdout);
    await eventually(status).toMatchObject([
      { state: 'guarded', connected: true, lastCall: expect.any(String) },
    ]);
    expect((await run(host, ['tools'])).stdout.trim()).toBe('mcp__db__echo');
  });

  it('takes everything back', async () => {
    const { host, project, home } = setting();
    host.claude.write('.claude.json', { numStartups: 3, mcpServers: { mine: { command: 'x' } } });
    const before = contentOf(project, home);
    await run(host, ['connect', agent]);
    await run(host, ['connect', agent]);
    expect(await run(host, ['disconnect', agent])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('disconnected'),
    });
    expect(contentOf(project, home)).toEqual(before);
    expect([home.has(records), home.has('.local/state/mcp-patchbay/program')]).toEqual([false, false]);
    expect((await run(host, ['disconnect', agent])).stdout).toContain('was not connected');
  });

  it('keeps a guard that the user installed, before or after', async () => {
    for (const steps of [
      ['guard', 'connect'],
      ['connect', 'guard'],
    ]) {
      const { host } = setting();
      for (const step of [...steps, 'disconnect'])
        await run(host, step === 'guard' ? ['guard', 'install', '--agent', agent] : [step, agent]);
      expect((await run(host, ['guard', 'status', '--agent', agent])).stdout).toContain(': guarded');
    }
  });

  it('follows a server that is added later, with a window or without', async () => {
    const given = setting();
    const { host, project } = given;
    await run(host, ['connect', agent]);
    withDb(project, { second: project.scripted('second', {}) });
    await (await serve(host, { entry: entryOf(given) })).client.close();
    expect(switchesIn(project)).toEqual(['db', 'second']);
    withDb(project, { second: { command: 'x' }, third: { command: 'x' } });
    const window = await openWindow(host);
    await window.service.agents.followServers();
    await window.config.reload();
    expect(switchesIn(project)).toEqual(['db', 'second', 'third']);
    expect(window.servers.all.map(({ id, block }) => [id, block])).toEqual(
      ['db', 'second', 'third'].map((id) => [id, undefined]),
    );
  });

  it('changes nothing where a file cannot be read, or the name is taken', async () => {
    const { host, project, home } = setting();
    const file = project.write(agent === 'copilot' ? copilotSwitches : claudeSwitches, '{ "a": ');
    const before = contentOf(project, home);
    expect(await run(host, ['connect', agent])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(file),
    });
    expect(contentOf(project, home)).toEqual(before);
    rmSync(file);
    project.servers({ patchbay: { command: 'x' } });
    expect((await run(host, ['connect', agent])).stderr).toContain('has a server named "patchbay" already');
    expect(home.has(records)).toBe(false);
  });

  it('hides its switches from git again when it writes them anew', async () => {
    const { host, project } = setting();
    await run(host, ['connect', agent]);
    git(project, 'clean', '-xfdq');
    await run(host, ['connect', agent]);
    expect([switchesIn(project), git(project, 'status', '--porcelain')]).toEqual([['db'], '']);
  });

  it('can be taken back in a project that was moved', async () => {
    const { host, project, home } = setting();
    const before = contentOf(project, home);
    await run(host, ['connect', agent]);
    renameSync(project.path, `${project.path}-moved`);
    const moved = inFolder(host, new Project(`${project.path}-moved`));
    expect((await run(moved, ['disconnect', agent])).stdout).toContain(': disconnected');
    expect(contentOf(moved.project, home)).toEqual(before);
  });

  it('says which servers still need approval', async () => {
    const { host } = setting();
    host.claude.write('settings.json', {});
    expect((await run(host, ['connect', agent])).stdout).toContain('It does not get db until you approve');
  });

  it('says when it is broken, and is mended by connecting again', async () => {
    const { host, home } = setting();
    await run(host, ['connect', agent]);
    home.write(agent === 'copilot' ? '.copilot/mcp-config.json' : '.claude/.claude.json', {});
    const status = async () => (await run(host, ['guard', 'status', '--agent', agent])).stdout;
    expect(await status()).toContain(
      `is missing, or was changed. To mend that, run: mcp-patchbay connect ${agent}`,
    );
    await run(host, ['connect', agent]);
    expect(await status()).toContain('It is connected');
  });
});

it("keeps and obeys the user's own switches, and switches off their servers of every scope", async () => {
  const { host, project } = setting();
  withDb(project, { off: { command: 'x' }, socket: { type: 'ws', url: 'ws://127.0.0.1' } });
  project.write(claudeSwitches, '{\r\n  // Not this one.\r\n  "disabledMcpjsonServers": ["off"]\r\n}\r\n');
  host.claude.write('.claude.json', { mcpServers: { mine: { command: 'x' } } });
  const before = contentOf(project);
  expect((await run(host, ['connect', 'claude'])).stdout).toMatch(
    /own copies of socket\. Patchbay cannot run.*guard covers/,
  );
  expect(project.read(claudeSwitches)).toContain('["off", "db"]');
  expect(json(host.claude, '.claude.json').projects[project.path].disabledMcpServers).toEqual(['mine']);
  const { servers } = await openWindow(host);
  expect(Object.fromEntries(servers.all.map(({ id, block }) => [id, block?.kind]))).toEqual({
    ...{ db: undefined, mine: undefined },
    ...{ off: 'disabled-elsewhere', socket: 'unsupported' },
  });
  await run(host, ['disconnect', 'claude']);
  expect(contentOf(project)).toEqual(before);
});

it('writes into no file that git tracks', async () => {
  const { host, project } = setting();
  for (const name of [copilotSwitches, claudeSwitches]) project.write(name, {});
  withDb(project);
  expect((await run(host, ['connect', 'copilot'])).stdout).toMatch(
    /own copies of db\..*git tracks.*guard covers/,
  );
  expect((await run(host, ['connect', 'claude'])).stdout).not.toContain('own copies');
  expect(json(host.claude, '.claude.json').projects[project.path].disabledMcpServers).toEqual(['db']);
  expect(git(project, 'status', '--porcelain', '--ignored', '.claude', '.github')).toBe('');
});

it("offers nothing through Copilot's entry in other projects, and removes it with the last", async () => {
  const { host, project, home } = setting();
  home.write('.copilot/mcp-config.json', { mcpServers: { mine: { command: 'x' } } });
  const other = inFolder(host, withDb(new Project()));
  await run(host, ['connect', 'copilot']);
  const entries = () => json(home, '.copilot/mcp-config.json').mcpServers;
  const there = await serve(other, { entry: entries().patchbay });
  expect([await there.names(), await there.text('db_echo')]).toEqual([
    [],
    expect.stringContaining('not connected'),
  ]);
  expect(other.project.starts('db')).toEqual([]);

  await Promise.all([there.nextChange(), run(other, ['connect', 'copilot'])]);
  expect(await there.names()).toEqual(['db_echo']);
  await run(host, ['disconnect', 'copilot']);
  expect([Object.keys(entries()), project.has('.github')]).toEqual([['mine', 'patchbay'], false]);
  await run(other, ['disconnect', 'copilot']);
  expect(Object.keys(entries())).toEqual(['mine']);
});

it('refuses where Claude Code would not start the gateway', async () => {
  const { host } = setting();
  host.claude.write('settings.json', { allowedMcpServers: [{ serverName: 'db' }] });
  expect(await run(host, ['connect', 'claude'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('allowedMcpServers'),
  });
});

it('prints an entry for any other agent, whose program outlasts the guards', async () => {
  const { host, home } = setting();
  const { stdout, code } = await run(host, ['connect', 'cursor']);
  await run(host, ['guard', 'install', '--agent', 'claude']);
  await run(host, ['guard', 'remove', '--agent', 'claude']);
  const { names } = await serve(host, { entry: JSON.parse(stdout).mcpServers.patchbay, cwd: host.home });
  expect([code, await names()]).toEqual([0, ['db_echo']]);
  await run(host, ['disconnect', 'cursor']);
  expect(home.has('.local/state/mcp-patchbay/program')).toBe(false);
});

it("takes each switch for the user's while its record is damaged, and leaves the record alone", async () => {
  const { host, home } = setting();
  await run(host, ['connect', 'claude']);
  expect(json(home, records)).toMatchObject({
    version: 1,
    connections: [{ agent: 'claude', switches: [{ name: 'db' }] }],
  });
  home.write(records, '{"version":1,"connections":[');
  expect((await run(host, ['tools'])).stdout).toBe('');
  expect(await run(host, ['disconnect', 'claude'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('is damaged'),
  });
  expect(home.has(records)).toBe(true);
});

it.each(['alone', 'in a window'])(
  'does not bring back a server that the user switched off in Copilot, %s',
  async (route) => {
    const { host, project, home } = setting();
    withDb(
      project,
      Object.fromEntries(
        ['a', 'b'].map((name) => [name, project.scripted(name, { tools: [{ name: `of_${name}` }] })]),
      ),
    );
    host.claude.write('settings.json', {
      enableAllProjectMcpServers: true,
      permissions: { allow: ['mcp__a', 'mcp__b'] },
    });
    project.write(copilotSwitches, { disabledMcpServers: ['a'] });
    home.write('.copilot/settings.json', { disabledMcpServers: ['b'] });
    await run(host, ['connect', 'copilot']);
    if (route === 'in a window') await openWindow(host);
    const { names, text } = await serve(host, {
      entry: json(home, '.copilot/mcp-config.json').mcpServers.patchbay,
    });
    expect(await text('searchTools', { query: '' })).toContain('1 tool on 1 server');
    expect(await names()).toEqual(['db_echo']);
    for (const name of ['mcp__a__of_a', 'of_b'])
      expect(await text('callTool', { name })).toContain('switched off');
    expect([...project.calls('a'), ...project.calls('b')]).toEqual([]);
  },
);
