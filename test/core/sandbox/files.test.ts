import { mkdirSync, readdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { open, until } from '../../support/core';
import { filesystem, Project } from '../../support/project';
import { needsPython, python, run } from '../../support/python';
import { failureOf } from '../connections/setting';
import { hasSandbox, hostAtHome, isLinux, openSandboxed, probe } from './setting';

const writing = (...allowWrite: string[]) => ({ sandbox: { filesystem: { allowWrite } } });

/** As editors, git and Claude Code save a file. */
function replace(folder: Project, name: string, content: string) {
  renameSync(folder.write('draft', content), folder.file(name));
}

describe.runIf(hasSandbox)('by default', () => {
  test('it writes only to a temporary folder and a cache, which no other server can read', async () => {
    const { call, home, project, bay, server } = await openSandboxed();
    mkdirSync(home.file('.npm/_logs'), { recursive: true });
    mkdirSync(home.file('.ssh'));
    const { TMPDIR, npm_config_cache } = JSON.parse(await call('env'));
    const own = [join(TMPDIR, 'a'), join(dirname(npm_config_cache), 'a')];
    for (const path of own) expect(await call('write', { path })).toBe('done');
    const others = ['a', '.npm/a', '.npm/_logs/a', '.ssh/a', '.claude/a', '../a'].map((name) =>
      home.file(name),
    );
    for (const path of [...others, project.file('a')])
      expect(await call('write', { path })).toMatch(/^Error/);

    project.servers({ srv: { ...probe, sandboxEnabled: true }, other: { ...probe, sandboxEnabled: true } });
    await bay.config.reload();
    for (const path of own) {
      const read = await bay.gate.call({ name: 'mcp__other__read', arguments: { path }, caller: 'user' });
      expect(read.isError).toBe(true);
    }
    await server.connection.stop();
    expect(own.map((path) => home.has(path))).toEqual([false, true]);
  });

  test("credentials, the agents' state and our own are hidden, and the rest is not", async () => {
    const host = hostAtHome();
    const home = new Project(host.home);
    host.env.KUBECONFIG = home.file('clusters/prod.yaml');
    host.project.write('settings.txt', 'B=private');
    symlinkSync(home.write('dotfiles/npmrc', 'private'), home.file('.npmrc'));
    symlinkSync(home.write('vault/shop', 'private'), host.project.file('.env.local'));
    const hidden = [
      ...[
        '.aws/credentials',
        '.config/gh/hosts.yml',
        '.cargo/credentials.toml',
        '.netrc',
        '.claude.json.backup',
      ],
      ...['.claude/.credentials.json', '.copilot/config.json', '.config/Code/User/settings.json', '.zshrc'],
      ...['clusters/prod.yaml', 'storage/history.json', '.local/state/mcp-patchbay/anything'],
      ...['.env', 'apps/[shop]/api/.env.production', 'node_modules.env', '.vscode/.env'].map(
        (name) => `code/shop/${name}`,
      ),
    ].map((name) => home.write(name, 'private'));
    const shown = ['notes.txt', '.gitconfig', 'code/shop/.env.example', 'code/shop/.env.d/bin/python'];
    for (const name of shown) home.write(name, 'public');
    const { call } = await openSandboxed({ envFile: 'settings.txt' }, host);
    for (const path of [...hidden, 'settings.txt', '.env.local', home.file('.npmrc')])
      expect(await call('shell', { line: `cat '${path}' || true` }), path).toBe('');
    for (const name of shown) expect(await call('read', { path: home.file(name) })).toBe('public');
    expect(JSON.parse(await call('env')).B).toBe('private');
  });

  test('.claude.json stays hidden when Claude Code replaces it, and the server goes on', async () => {
    const host = hostAtHome();
    host.env.CLAUDE_CONFIG_DIR = undefined;
    const { call, home } = await openSandboxed({}, host);
    home.write('.claude.json', { a: 'private' });
    const before = await call('env');
    replace(home, '.claude.json', '{ "b": "private" }');
    home.write('.aws/credentials', 'private');
    expect(await call('shell', { line: 'cat ~/.claude.json ~/.aws/credentials || true' })).toBe('');
    expect(await call('env')).toBe(before);
  });

  test.runIf(isLinux).each(['created', 'replaced'])(
    'a .env that is %s later starts it again',
    async (how) => {
      const { call, project, bay, server } = await openSandboxed();
      if (how === 'replaced') project.write('.env', 'A=private');
      // More often than a server may crash.
      for (let round = 0; round < 7; round++) {
        await call('env');
        const dropped = until(bay, () => server.isReconnecting);
        const name = how === 'replaced' ? '.env' : `.env.${round}`;
        replace(project, name, 'B=private');
        await dropped;
        expect(await call('read', { path: name })).toContain('The sandbox hides');
      }
    },
  );
});

describe.runIf(hasSandbox)('whatever it is granted', () => {
  const guarded = [
    ...['.mcp.json', '.claude/settings.json', '.claude/settings.local.json', '.vscode/settings.json'],
    ...[
      '.vscode/mcp.json',
      '.github/hooks/a.json',
      '.github/mcp.json',
      '.git/hooks/pre-commit',
      '.git/config',
    ],
  ];

  test.each(['.', '~', '~/..'])('with %s it writes no entry, rule or hook', async (granted) => {
    const host = hostAtHome();
    const { project } = host;
    host.userSettings.configFiles = [project.write('more/servers.json', { mcpServers: {} })];
    project.write('.git/config', '');
    const nested = ['api/.mcp.json', 'api/.claude/settings.json', 'shop.code-workspace'];
    for (const name of nested) project.write(name, '{}');
    const { call, home, server } = await openSandboxed(writing(granted), host);
    const before = project.read('.mcp.json');
    expect(await call('write', { path: 'notes.txt' })).toBe('done');
    const ofUser = [
      '.claude.json',
      '.claude/settings.json',
      '.copilot/hooks/a.json',
      '.local/state/mcp-patchbay/a',
    ];
    const paths = [
      ...guarded,
      ...nested,
      'more/servers.json',
      ...[...ofUser, '.bashrc'].map((name) => home.file(name)),
    ];
    for (const path of paths) {
      const line = `mkdir -p "$(dirname '${path}')"; rm -f '${path}'; echo changed > '${path}'`;
      expect(await call('shell', { line }), path).toMatch(/Read-only file system|Operation not permitted/);
      expect(project.has(path) && project.read(path), path).not.toBe('changed\n');
    }
    for (const name of ['.claude', '.git', 'api', project.path])
      expect(await call('shell', { line: `mv '${name}' '${name}-old'` }), name).toMatch(/^Error/);
    expect(project.read('.mcp.json')).toBe(before);
    expect(server.refusals.filter(({ grant }) => grant)).toEqual([]);
  });

  test('a grant inside a hidden or a protected folder opens nothing, and says so', async () => {
    const { call, home, project, server } = await openSandboxed(writing('~/.ssh', '.vscode', 'out'));
    const key = home.write('.ssh/id', 'private');
    project.write('.vscode/settings.json', {});
    symlinkSync(home.file('.config'), project.file('out'));
    mkdirSync(home.file('.config'));
    expect(await call('read', { path: key })).toContain('The sandbox hides');
    for (const path of [key, '.vscode/settings.json', 'out/a'])
      expect(await call('write', { path })).toMatch(/^Error/);
    expect(server.notices).toEqual([
      expect.stringMatching(/\.ssh for writing: it is hidden/),
      expect.stringMatching(/out for writing: a link leads/),
      expect.stringMatching(/\.vscode for writing: it is protected/),
    ]);
  });

  test('allowRead opens no write, and never our own state', async () => {
    const { call, home, setOwn } = await openSandboxed(writing('~/.claude'));
    const [settings, state] = ['.claude/settings.json', '.local/state/mcp-patchbay/a'].map((name) =>
      home.write(name, '{}'),
    );
    await setOwn({ sandbox: { filesystem: { allowRead: ['~', dirname(state)] } } });
    expect(await call('read', { path: settings })).toBe('{}');
    expect(await call('write', { path: settings })).toMatch(/^Error/);
    expect(await call('shell', { line: `cat '${state}' || true` })).toBe('');
  });

  test.runIf(isLinux)('a .mcp.json that another program replaces is protected again', async () => {
    const { call, project, bay, server } = await openSandboxed(writing('.'));
    await call('env');
    const dropped = until(bay, () => server.isReconnecting);
    replace(project, '.mcp.json', project.read('.mcp.json'));
    await dropped;
    expect(server.failure?.message).toContain('.mcp.json was created, replaced or removed');
    expect(await call('write', { path: '.mcp.json' })).toContain('It is protected, whatever is granted.');
  });

  test.runIf(isLinux)('a protected name that is a link stops the start', async () => {
    const opened = await openSandboxed(writing('.'));
    symlinkSync(dirname(opened.project.write('agents/settings.json', {})), opened.project.file('.claude'));
    expect((await failureOf(opened)).message).toMatch(/\.claude is a link.*Grant a subfolder/);
  });

  test.runIf(isLinux)('stand-ins for missing names last as long as a server needs them', async () => {
    const host = hostAtHome();
    const entry = { ...probe, sandboxEnabled: true, ...writing('.') };
    host.userSettings.servers = { one: entry, two: entry };
    const bay = await open(host);
    const [one, two] = ['one', 'two'].map((id) => bay.servers.get(id));
    for (const server of [one, two]) await bay.servers.start(server);
    expect(bay.config.current.faults).toEqual([]);
    host.project.write('.vscode/launch.json', {});
    await one.connection.stop();
    const args = { path: '.mcp.json' };
    expect((await bay.gate.call({ name: 'mcp__two__write', arguments: args, caller: 'user' })).isError).toBe(
      true,
    );
    expect(two.log.text).not.toContain('starts again');
    await two.connection.stop();
    expect(readdirSync(host.project.path)).toEqual(['.vscode']);
  });
});

describe.runIf(hasSandbox)('with other set-ups', () => {
  test('.env is hidden where the home folder is open, and in a cwd outside the workspace', async () => {
    const host = hostAtHome();
    const elsewhere = new Project();
    host.folders = [host.home];
    host.userSettings.servers = { srv: { ...probe, cwd: elsewhere.path, sandboxEnabled: true } };
    const paths = [host.project, elsewhere].map((folder) => folder.write('.env', 'A=private'));
    const { call } = await openSandboxed({}, host);
    for (const path of paths) expect(await call('read', { path })).toContain('The sandbox hides');
  });

  test('more files than it can cover stop the start, until their folder is hidden as a whole', async () => {
    const opened = await openSandboxed();
    for (let n = 0; n < 1100; n++) opened.project.write(`stages/${n}.env`, '');
    expect((await failureOf(opened)).message).toContain('more than 1,000 paths');
    await opened.setOwn({ sandbox: { filesystem: { denyRead: ['stages'] } } });
    expect(await opened.call('read', { path: 'stages/1.env' })).toContain('The sandbox hides');
  });

  test("a dotfile manager's real files are hidden and get no click", async () => {
    const { call, home, server } = await openSandboxed();
    const key = home.write('dotfiles/aws/credentials', 'private');
    mkdirSync(home.file('.aws'));
    symlinkSync(key, home.file('.aws/credentials'));
    symlinkSync(dirname(home.write('dotfiles/vim/vimrc', '')), home.file('.vim'));
    expect(await call('read', { path: key })).toContain('The sandbox hides');
    const answer = await call('write', { path: home.file('.vim/vimrc') });
    expect(answer).toContain('among the dotfiles');
    expect(answer).not.toContain('can allow that');
    await call('read', { path: home.file('.npmrc') });
    expect(server.refusals.map(({ grant }) => grant)).toEqual([undefined, undefined]);
  });

  test.runIf(isLinux)('git does not see a stand-in, and its files are as before afterwards', async () => {
    const host = hostAtHome();
    const git = (...args: string[]) => run('git', args, { cwd: host.project.path });
    await git('init');
    const before = host.project.read('.git/info/exclude');
    const filesystem = { allowWrite: ['.'], denyWrite: ['dist'] };
    host.userSettings.servers = { one: { ...probe, sandboxEnabled: true, sandbox: { filesystem } } };
    const bay = await open(host);
    await bay.servers.start(bay.servers.get('one'));
    expect([host.project.has('.mcp.json'), await git('status', '--short')]).toEqual([true, '']);
    host.project.write('dist/main.js', '');
    await bay.close();
    expect(readdirSync(host.project.path).sort()).toEqual(['.git', 'dist']);
    expect(host.project.read('.git/info/exclude')).toBe(before);
  });

  test.runIf(isLinux)('a clean build and a replaced match of a pattern start it again', async () => {
    const filesystem = { allowWrite: ['out'], denyRead: ['**/*.pem'] };
    const { call, project, bay, server } = await openSandboxed({ sandbox: { filesystem } });
    project.write('a.pem', 'private');
    for (const change of [
      () => rmSync(project.file('out'), { recursive: true }),
      () => replace(project, 'a.pem', 'private'),
    ]) {
      await call('env');
      const dropped = until(bay, () => server.isReconnecting);
      change();
      await dropped;
      expect(await call('write', { path: 'out/a' })).toBe('done');
      expect(await call('read', { path: 'a.pem' })).toContain('The sandbox hides');
    }
  });
});

describe.runIf(hasSandbox)('grants', () => {
  test('a deny holds within what allowRead opens', async () => {
    const { call, project, setOwn } = await openSandboxed();
    for (const name of ['.env', 'customers/a']) project.write(name, 'private');
    await setOwn({ sandbox: { filesystem: { allowRead: ['.'], denyRead: ['customers'] } } });
    expect(await call('read', { path: '.env' })).toBe('private');
    expect(await call('read', { path: 'customers/a' })).toContain('The sandbox hides');
  });

  test('a granted file that is missing is named, and so is a write of it', async () => {
    const { call, server } = await openSandboxed(writing('memory.json'));
    expect(await call('write', { path: 'memory.json' })).toContain('The sandbox kept it from writing');
    expect(server.notices).toEqual([expect.stringContaining('memory.json for writing: it does not exist')]);
  });

  test.for([['data/shop.db'], []])('SQLite, which names no path, gets a hint: %j', async (args, context) => {
    needsPython(context);
    const { call, allow, project, server } = await openSandboxed({ args: [...probe.args, ...args] });
    project.write('data/shop.db', '');
    const line = `'${python}' -c 'import sqlite3; sqlite3.connect("data/shop.db").execute("create table a(b)")'`;
    expect(await call('shell', { line })).toMatch(
      args.length > 0 ? /from writing .*shop\.db\./ : /writing a database/,
    );
    if (args.length === 0) return;
    expect(server.refusals).toHaveLength(1);
    await allow();
    expect(await call('shell', { line })).toBe('');
  });

  test('denyRead and denyWrite hold within what is open', async () => {
    const filesystem = {
      allowWrite: ['${workspaceFolder}/**'],
      denyWrite: ['src'],
      denyRead: ['data', '**/*.pem'],
    };
    const { call, project } = await openSandboxed({ sandbox: { filesystem } });
    for (const name of ['src/a', 'data/a', 'certs/a.pem']) project.write(name, 'old');
    expect(await call('write', { path: 'a' })).toBe('done');
    expect(await call('write', { path: 'src/a' })).toContain('It is protected');
    for (const path of ['data/a', 'certs/a.pem']) {
      expect(await call('read', { path })).toContain('The sandbox hides');
      expect(await call('write', { path })).toMatch(/^Error/);
    }
  });

  test('a folder that it failed to make is granted by itself, and made', async () => {
    const { call, allow, project, server } = await openSandboxed();
    await call('mkdir', { path: 'first' });
    await call('mkdir', { path: 'output', recursive: true });
    expect(server.refusals.map(({ grant }) => grant?.item)).toEqual(
      ['first', 'output'].map((name) => project.file(name)),
    );
    await allow();
    expect(await call('write', { path: 'output/a' })).toBe('done');
  });

  test('no click grants the home folder, its dotfiles or credentials, whatever the server claims', async () => {
    const { call, home, project, server } = await openSandboxed();
    mkdirSync(home.file('.config/autostart'), { recursive: true });
    symlinkSync(home.file('.config/autostart'), project.file('docs'));
    const claims = ['a', '.', '..', '.config/a', '.ssh/authorized_keys', 'code/shop/docs/a', '/etc/a', '/a'];
    for (const path of claims)
      await call('shell', {
        line: `echo "EROFS: read-only file system, open '${home.file(path)}'" >&2; false`,
      });
    expect(server.refusals).toHaveLength(claims.length);
    expect(server.refusals.filter(({ grant }) => grant)).toEqual([]);
  });

  test('the filesystem server writes in its folder after one grant', async () => {
    const { call, allow, project } = await openSandboxed(filesystem('./docs'));
    const args = { path: project.write('docs/a.md', 'old'), content: 'new' };
    expect(await call('write_file', args)).toContain('The sandbox kept it from writing');
    await allow();
    expect(await call('write_file', args)).toContain('Successfully');
    expect(project.read('docs/a.md')).toBe('new');
  });

  test("a worktree in its checkout's .claude folder can be granted, without its own guarded files", async () => {
    const host = hostAtHome();
    const main = host.project;
    const worktree = (host.project = new Project(main.file('.claude/worktrees/a')));
    host.folders = [worktree.path];
    main.write('.git/worktrees/a/gitdir', worktree.write('.git', `gitdir: ${main.file('.git/worktrees/a')}`));
    const { call, allow } = await openSandboxed({}, host);
    await call('write', { path: 'a.txt' });
    await allow();
    expect(await call('write', { path: 'a.txt' })).toBe('done');
    for (const path of ['.mcp.json', '.git', '../../settings.json'])
      expect(await call('write', { path })).toContain('It is protected');
  });

  test("another project's guarded folders stay closed, though they are granted by name", async () => {
    const { call, home } = await openSandboxed(writing('../other/.git', '../other/.claude'));
    const [index, ...guarded] = ['.git/index', '.git/config', '.git/hooks/a', '.claude/settings.json'].map(
      (name) => home.write(`code/other/${name}`, ''),
    );
    expect(await call('write', { path: index })).toBe('done');
    for (const path of guarded) expect(await call('write', { path })).toContain('It is protected');
  });

  test('a server whose own folder is hidden starts only once the user opens that', async () => {
    const opened = await openSandboxed({ cwd: '${userHome}/.claude/tools' });
    opened.home.write('.claude/tools/a.txt', 'a');
    expect((await failureOf(opened)).message).toMatch(
      /the sandbox hides .*\.claude\. Add its folder to "allowRead"/,
    );
    await opened.setOwn({ sandbox: { filesystem: { allowRead: ['~/.claude/tools'] } } });
    expect(await opened.call('read', { path: 'a.txt' })).toBe('a');
  });

  test('a start that fails on a path names it', async () => {
    const opened = await openSandboxed({ args: ['-e', 'require("fs").writeFileSync("db/a.sqlite", "")'] });
    opened.project.write('db/schema.sql', '');
    expect((await failureOf(opened)).message).toMatch(
      /^The sandbox kept it from writing .*a\.sqlite\. It exited with code 1/,
    );
    expect(opened.server.refusals).toMatchObject([{ grant: { item: opened.project.file('db') } }]);
  });
});
