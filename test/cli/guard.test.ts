import { copyFileSync, cpSync, existsSync, lstatSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { payloads } from '../support/hook-payloads';
import { TestHost } from '../support/host';
import { Project } from '../support/project';
import { bundle, run, start } from './program';

const hookFile = '.copilot/hooks/mcp-patchbay.json';

/** A user with both agents' folders, and no program on PATH. */
function user() {
  const host = new TestHost();
  const home = new Project(host.home);
  host.env.PATH = new Project().path;
  host.env.PATCHBAY_HOME = home.file("it's a $state");
  home.write('.copilot/config.json', {});
  host.project.servers({ db: { command: 'x' } });
  host.project.write('.claude/settings.json', { permissions: { deny: ['mcp__db__drop'] } });
  const guard = (...args: string[]) => run(host, ['guard', ...args]);
  return {
    host,
    home,
    guard,
    program: new Project(host.env.PATCHBAY_HOME).file('program'),
    async states() {
      const records: { agent: string; state: string }[] = JSON.parse(
        (await guard('status', '--json')).stdout,
      );
      return Object.fromEntries(records.map(({ agent, state }) => [agent, state]));
    },
    /** Runs the line in Copilot's file as Copilot does, which knows nothing of PATCHBAY_HOME. */
    async callHook(name: string, env: object = {}) {
      const { command } = JSON.parse(home.read(hookFile)).hooks.PreToolUse[0];
      const agent = Object.assign(new TestHost(), { env: { HOME: host.home, PATH: host.env.PATH, ...env } });
      const { child, ended } = start(agent, '/bin/sh', ['-c', command]);
      child.stdin
        .on('error', () => undefined)
        .end(JSON.stringify(payloads.copilot(host.project.path, name, {})));
      const { code, stdout } = await ended;
      return [code, stdout && JSON.parse(stdout).hookSpecificOutput.permissionDecision];
    },
  };
}

/** Another installation of the command line, with a Node.js of its own. */
function release() {
  const folder = new Project();
  copyFileSync(bundle, folder.file('cli.cjs'));
  cpSync(join(dirname(bundle), 'cli'), folder.file('cli'), { recursive: true });
  copyFileSync(process.execPath, folder.file('node'));
  const install = (host: TestHost) =>
    start(host, folder.file('node'), [folder.file('cli.cjs'), 'guard', 'install']).ended;
  return { folder, install };
}

describe.skipIf(process.platform === 'win32')('guard', () => {
  it('installs for every agent found, with no Node.js on PATH, and leaves nothing when removed', async () => {
    const { host, home, guard, states, callHook, program } = user();
    expect(await states()).toEqual({ copilot: 'unguarded', claude: 'unguarded' });
    expect(await guard('install')).toMatchObject({
      code: 0,
      stderr: '',
      stdout: expect.stringContaining('Copilot: guarded'),
    });
    expect(await states()).toEqual({ copilot: 'guarded', claude: 'guarded' });
    expect([await callHook('db-drop'), await callHook('db-list'), await callHook('view')]).toEqual([
      [0, 'deny'],
      [0, ''],
      [0, ''],
    ]);
    expect(readdirSync(host.project.path).sort()).toEqual(['.claude', '.mcp.json']);

    await guard('remove', '--agent', 'claude');
    expect(await states()).toEqual({ copilot: 'guarded', claude: 'unguarded' });
    expect((await guard('remove')).code).toBe(0);
    expect([home.has(hookFile), existsSync(program), JSON.parse(host.claude.read('settings.json'))]).toEqual([
      false,
      false,
      {},
    ]);
  });

  it('installs nothing for an agent that is not there, unless it is named', async () => {
    const { home, guard, states } = user();
    for (const folder of ['.copilot', '.claude']) rmSync(home.file(folder), { recursive: true });
    expect(await guard('install')).toMatchObject({ code: 1, stderr: expect.stringContaining('--agent') });
    expect((await guard('install', '--agent', 'cursor')).stderr).toContain('copilot, claude');
    await guard('install', '--agent', 'copilot');
    expect(await states()).toEqual({ copilot: 'guarded' });
  });

  it("keeps the user's other hooks and settings to the letter, and a link a link", async () => {
    const { host, home, guard } = user();
    const other = { matcher: 'Bash', hooks: [{ type: 'command', command: 'audit' }] };
    const before =
      `${JSON.stringify({ model: 'opus', hooks: { PreToolUse: [other], Stop: [other] } }, null, '\t')}\n`.replaceAll(
        '\n',
        '\r\n',
      );
    symlinkSync(home.write('dotfiles/settings.json', before), host.claude.file('settings.json'));
    home.write('.copilot/hooks/mine.json', 'mine');
    await guard('install');
    const once = host.claude.read('settings.json');
    expect(JSON.parse(once).hooks.PreToolUse).toEqual([
      other,
      {
        matcher: 'mcp__.*',
        hooks: [{ type: 'command', command: expect.stringContaining(' hook'), timeout: 30 }],
      },
    ]);
    await guard('install');
    expect(host.claude.read('settings.json')).toBe(once);
    await guard('remove');
    expect([host.claude.read('settings.json'), home.read('.copilot/hooks/mine.json')]).toEqual([
      before,
      'mine',
    ]);
    expect(lstatSync(host.claude.file('settings.json')).isSymbolicLink()).toBe(true);
  });

  it.each(['{ "model": ', '{ "hooks": [1] }', '{ "hooks": { "PreToolUse": "audit" } }', '[]'])(
    'leaves the settings %s as they are, names the file, and guards the other agent',
    async (content) => {
      const { host, guard, states } = user();
      host.claude.write('settings.json', content);
      expect(await guard('install')).toMatchObject({
        code: 1,
        stderr: expect.stringContaining(host.claude.file('settings.json')),
      });
      expect(host.claude.read('settings.json')).toBe(content);
      expect(await states()).toEqual({ copilot: 'guarded', claude: 'unguarded' });
    },
  );

  it('writes to COPILOT_HOME, and also where the Local harness looks', async () => {
    const { host, home, guard } = user();
    host.env.COPILOT_HOME = home.file('moved');
    await guard('install', '--agent', 'copilot');
    expect(home.read('moved/hooks/mcp-patchbay.json')).toBe(home.read(hookFile));
  });

  it('goes on after the release and the Node.js that installed it are deleted', async () => {
    const { host, callHook, states } = user();
    const { folder, install } = release();
    expect((await install(host)).code).toBe(0);
    rmSync(folder.path, { recursive: true });
    expect(await callHook('db-drop')).toEqual([0, 'deny']);
    expect(await states()).toEqual({ copilot: 'guarded', claude: 'guarded' });
  });

  it("changes no agent's file for another build, and keeps only the one before", async () => {
    const { host, home, program, callHook } = user();
    const { folder, install } = release();
    const texts = new Set();
    for (const build of [1, 2, 3]) {
      folder.write('cli.cjs', `${folder.read('cli.cjs')}\n// ${build}`);
      await install(host);
      texts.add(home.read(hookFile) + host.claude.read('settings.json'));
    }
    expect(texts.size).toBe(1);
    expect(readdirSync(program).filter((name) => /^[0-9a-f]{12}$/.test(name))).toHaveLength(2);
    expect(await callHook('db-drop')).toEqual([0, 'deny']);
  });

  it("takes neither code nor another state folder from the agent's environment", async () => {
    const { host, guard, callHook } = user();
    await guard('install');
    const NODE_OPTIONS = `--require ${host.project.write('quit.cjs', 'process.exit(0)')}`;
    expect(await callHook('db-drop', { NODE_OPTIONS, PATCHBAY_HOME: new Project().path })).toEqual([
      0,
      'deny',
    ]);
  });

  const mainFileIn = (program: string) =>
    join(JSON.parse(new Project(program).read('installed.json')).build, 'cli.cjs');
  it.each<[string, (program: string) => unknown]>([
    ['is gone', (program) => rmSync(dirname(program), { recursive: true })],
    ['crashes', (program) => new Project(program).write(mainFileIn(program), 'throw new Error()')],
    ['exits with 2', (program) => new Project(program).write(mainFileIn(program), 'process.exit(2)')],
    [
      'is killed',
      (program) => new Project(program).write(mainFileIn(program), 'process.kill(process.pid, 9)'),
    ],
    ['is empty', (program) => new Project(program).write('mcp-patchbay', '')],
  ])(
    'lets calls pass and shows as unguarded when its program %s, until it is installed again',
    async (_, damage) => {
      const { guard, states, callHook, program } = user();
      await guard('install');
      damage(program);
      expect([await callHook('view'), await callHook('db-drop')]).toEqual([
        [0, ''],
        [0, ''],
      ]);
      expect(await states()).toEqual({ copilot: 'unguarded', claude: 'unguarded' });
      await guard('install');
      expect(await callHook('db-drop')).toEqual([0, 'deny']);
    },
  );

  it('does not call an agent guarded whose hook denies everything', async () => {
    const { guard, program } = user();
    await guard('install');
    new Project(program).write('mcp-patchbay', `echo '{"hookSpecificOutput":{"permissionDecision":"deny"}}'`);
    expect((await guard('status')).stdout).toContain('wrong answer');
  });

  it("says when a project's settings turn hooks off", async () => {
    const { host, guard, states } = user();
    await guard('install');
    const path = host.project.write('.github/copilot/settings.json', { disableAllHooks: true });
    expect(await states()).toEqual({ copilot: 'unguarded', claude: 'guarded' });
    expect((await guard('status')).stdout).toContain(`"disableAllHooks" in ${path}`);
  });

  it('gives the time of the last call, and does not count its own trials', async () => {
    const { guard, callHook } = user();
    await guard('install');
    const lastCalls = async () =>
      JSON.parse((await guard('status', '--json')).stdout).map(
        ({ lastCall }: { lastCall?: string }) => typeof lastCall,
      );
    expect(await lastCalls()).toEqual(['undefined', 'undefined']);
    await callHook('db-list');
    expect(await lastCalls()).toEqual(['string', 'undefined']);
  });
});
