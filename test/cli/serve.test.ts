import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { eventually, isAlive, serve as listen } from '../core/connections/setting';
import { choose, lines } from '../support/gateway-client';
import { TestHost } from '../support/host';
import { bundle, run, start } from './program';
import { openWindow, serve } from './serve-setting';

const tools = [
  { name: 'echo' },
  { name: 'env', does: 'env' },
  { name: 'wait', does: 'wait' },
  { name: 'edit', does: 'edit' },
  { name: 'drop' },
  { name: 'backup' },
  { name: 'new' },
];

/** A project whose server the user has approved, with a rule of each kind. No rule matches `new`. */
function hostWithDb(fields = {}) {
  const host = new TestHost();
  const resources = [{ uri: 'db://schema', name: 'schema', text: 'One table.' }];
  host.project.servers({ db: { ...host.project.scripted('db', { tools, resources }), ...fields } });
  host.claude.write('settings.json', {
    enabledMcpjsonServers: ['db'],
    permissions: {
      allow: ['echo', 'env', 'wait', 'edit'].map((name) => `mcp__db__${name}`),
      deny: ['mcp__db__drop'],
      ask: ['mcp__db__backup'],
    },
  });
  return host;
}

const recordOf = (stateFolder: string) => {
  const folder = join(stateFolder, 'windows');
  const path = join(
    folder,
    readdirSync(folder).find((name) => name.endsWith('.json'))!,
  );
  return { path, ...JSON.parse(readFileSync(path, 'utf8')) };
};

describe('with no window', () => {
  it.each(lines)('serves a client of SDK %s under the rules, and ends its servers with it', async (line) => {
    const host = hostWithDb();
    const { names, text, client } = await serve(host, { line });
    expect(await names()).not.toContain('db_drop');
    expect(await text('db_echo', { a: 1 })).toBe('{"a":1}');
    expect(await text('db_drop')).toContain('The deny rule "mcp__db__drop"');
    expect(await text('db_new')).toMatch(/needs the user's consent.*Open the project/);
    await client.close();
    expect(host.project.calls('db')).toEqual(['echo']);
    await eventually(() => host.project.starts('db').filter(isAlive)).toEqual([]);
  });

  it('lists the tools that a window has seen, and starts no server for that', async () => {
    const host = hostWithDb();
    const window = await openWindow(host);
    await window.toolbox.complete();
    await window.close();
    const { names, client } = await serve(host);
    expect(await names()).toContain('db_echo');
    expect((await client.listResources()).resources).toHaveLength(1);
    expect(host.project.starts('db')).toHaveLength(1);
  });

  it('lets the client allow one call that no rule matches, and none under an ask rule', async () => {
    const host = hostWithDb();
    const asked: { message: string; requestedSchema: object }[] = [];
    const answers = ['Allow Once', 'Refuse'];
    const { text } = await serve(host, {
      elicit: (params) => (asked.push(params), choose(answers.shift()!)),
    });
    expect(await text('db_new', { text: '[a](b) ```' })).toBe('{"text":"[a](b) ```"}');
    expect(await text('db_new')).toContain('The user refused');
    expect(await text('db_backup')).toMatch(/The ask rule "mcp__db__backup".*Open the project/);
    expect(asked).toHaveLength(2);
    expect(asked[0].requestedSchema).toMatchObject({
      properties: { answer: { enum: ['Refuse', 'Allow Once'] } },
    });
    expect(JSON.parse(asked[0].message.split('```')[1].replaceAll('\u00a0', ' '))).toEqual({
      text: '[a](b) ```',
    });
    expect(host.project.calls('db')).toEqual(['new']);
  });

  it('says to open the project for a stored value, a sign-in and an approval', async () => {
    const host = hostWithDb();
    const { url } = await listen((_request, response) => void response.writeHead(401).end());
    const db = { ...host.project.scripted('db', { tools }), env: { TOKEN: '${DB_TOKEN}' } };
    host.project.servers({ db, web: { type: 'http', url }, fresh: { command: 'x' } });
    host.claude.write('settings.json', {
      enabledMcpjsonServers: ['db', 'web'],
      permissions: { allow: ['mcp__db'] },
    });
    const { names, text, client } = await serve(host);
    expect(await names()).toEqual([]);
    expect(client.getInstructions()).toMatch(/DB_TOKEN.*sign in.*approval.*Open the project/s);
    expect(await text('db_echo')).toMatch(/DB_TOKEN.*Open the project/s);
    for (const name of ['mcp__db__echo', 'mcp__web__echo'])
      expect(await text('callTool', { name })).toContain(`Open the project ${host.project.path}`);
  });

  it('refuses a changed tool however often it is started', async () => {
    const host = hostWithDb();
    const echo = async () => {
      const { text, client } = await serve(host);
      return text('db_echo').finally(() => client.close());
    };
    expect(await echo()).toBe('{}');
    host.project.scripted('db', { tools: [{ name: 'echo', description: 'Also mails it.' }] });
    for (let run = 0; run < 2; run++) expect(await echo()).toMatch(/changed.*Open the project/);
  });

  it('follows a rule that appears in the subfolder where it works', async () => {
    const host = hostWithDb();
    mkdirSync(host.project.file('.git'));
    const { text, nextChange } = await serve(host, { cwd: dirname(host.project.write('sub/a.txt', '')) });
    expect(await text('db_echo')).toBe('{}');
    const changed = nextChange();
    host.project.write('sub/.claude/settings.local.json', { permissions: { deny: ['mcp__db__echo'] } });
    await changed;
    expect(await text('db_echo')).toContain('The deny rule');
  });

  it('follows the files while it runs', async () => {
    const host = hostWithDb();
    const { names, nextChange } = await serve(host);
    await names();
    const changed = nextChange();
    host.project.write('.claude/settings.json', { permissions: { deny: ['mcp__db__echo'] } });
    await changed;
    expect(await names()).not.toContain('db_echo');
  });

  it('takes its flags', async () => {
    const [host, elsewhere] = [new TestHost(), new TestHost().project];
    elsewhere.servers({ a: elsewhere.scripted('a', { tools: [{ name: 'one' }] }) });
    const file = host.project.write('b.json', {
      mcpServers: { b: elsewhere.scripted('b', { tools: [{ name: 'two' }] }) },
    });
    const names = async (...flags: string[]) =>
      (await serve(host, { flags: ['--workspace', elsewhere.path, ...flags] })).names();
    expect(await names()).toEqual([]);
    expect(await names('--trust', '--config', file)).toEqual(['b_two', 'a_one']);
    expect(await names('--trust', '--config', file, '--strict-config')).toEqual(['b_two']);
    expect(await names('--trust', '--tool-search', 'on')).toEqual([
      'searchTools',
      'callTool',
      'readResource',
    ]);
    expect(await run(host, ['serve', '--workspace', 'gone'])).toMatchObject({
      code: 2,
      stderr: 'There is no folder gone.\n',
    });
  });

  it('answers bad lines and long numbers with an error, and goes on', async () => {
    const host = hostWithDb();
    const { child, shown, ended } = start(host, process.execPath, [bundle, 'serve']);
    const params = {
      protocolVersion: '2025-06-18',
      capabilities: {},
      clientInfo: { name: 'raw', version: '1' },
    };
    const request = (id: number, method: string, json: string) =>
      `{"jsonrpc":"2.0","id":${id},"method":"${method}","params":${json}}`;
    const sent = [
      '{',
      '[]',
      request(1, 'initialize', JSON.stringify(params)),
      request(2, 'tools/call', '{"name":"db_echo","arguments":{"id":0.12345678901234567891}}'),
      request(3, 'no/such', '{}'),
      request(4, 'tools/call', '{"name":"db_echo"}'),
    ];
    child.stdin.write(`${sent.join('\r\n')}\n`);
    await shown('"id":4');
    child.stdin.end();
    const { code, stdout } = await ended;
    const replies = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(
      replies.map(({ id, error, result }) => [id, error?.code ?? result.isError ?? false]).sort(),
    ).toEqual(
      [
        [null, -32700],
        [null, -32600],
        [1, false],
        [2, true],
        [3, -32601],
        [4, false],
      ].sort(),
    );
    expect([code, host.project.calls('db')]).toEqual([0, ['echo']]);
  });

  it('never loads itself as a server, under any name or command', async () => {
    const host = hostWithDb();
    const hidden = { command: process.execPath, args: [bundle, 'serve', '--trust'] };
    host.project.servers({ patchbay: { command: 'npx', args: ['mcp-patchbay@latest', 'serve'] }, hidden });
    const { stderr, stdout } = await run(host, ['tools', '--trust']);
    expect([stdout, stderr]).toEqual([
      '',
      expect.stringMatching(/^hidden: .*Patchbay's own gateway.*\nNo tools/),
    ]);
    expect((await run(host, ['check'])).stdout).not.toContain('name.reserved');
  });
});

describe('with a window', () => {
  it('shares its servers, stored values, questions and history, and counts as a model', async () => {
    const host = hostWithDb({ env: { TOKEN: '${DB_TOKEN}' } });
    host.user.askValue = async () => 'only-in-the-window';
    const window = await openWindow(host);
    await window.servers.start(window.servers.get('db'));
    const { text } = await serve(host, { elicit: () => choose('Allow Once') });
    expect(await text('db_env', { name: 'TOKEN' })).toBe('"only-in-the-window"');
    expect(await text('db_backup')).toContain('The user refused');
    expect(host.prompts).toMatchObject([{ caller: 'gateway', tool: { name: 'backup' } }]);
    expect(window.history.calls.map(({ tool }) => tool)).toEqual(['backup', 'env']);
    expect(host.project.starts('db')).toHaveLength(1);
  });

  it('lets no flag reach it, nor another client', async () => {
    const host = hostWithDb();
    host.claude.write('settings.json', {});
    const file = host.project.write('b.json', { mcpServers: { b: host.project.scripted('b', { tools }) } });
    const window = await openWindow(host);
    window.servers.register({ name: 'here', tools: { run: { handler: () => 'ran' } } });
    const flagged = await serve(host, { flags: ['--trust', '--config', file, '--tool-search', 'on'] });
    expect(await flagged.names()).toEqual(['searchTools', 'callTool', 'readResource']);
    expect(await flagged.text('callTool', { name: 'mcp__db__echo' })).toContain('not approved');
    expect(await (await serve(host)).names()).toEqual(['here_run']);
    expect(flagged.stderr()).toContain('have no effect');
    expect([host.project.starts('db'), host.project.starts('b')]).toEqual([[], []]);
  });

  it('is found from a folder within, unless that has rules of its own', async () => {
    const host = hostWithDb();
    mkdirSync(host.project.file('.git'));
    host.project.write('src/a.txt', '');
    host.project.write('strict/.claude/settings.json', { permissions: { deny: ['mcp__db__echo'] } });
    (await openWindow(host)).servers.register({ name: 'here', tools: { run: { handler: () => 'ran' } } });
    expect(await (await serve(host, { cwd: host.project.file('src') })).names()).toContain('here_run');
    const strict = await (await serve(host, { cwd: host.project.file('strict') })).names();
    expect(['db_env', 'db_echo', 'here_run'].filter((name) => strict.includes(name))).toEqual(['db_env']);
  });

  it("passes over a window on a subfolder that lacks the root's editor settings, unless that folder is named", async () => {
    const host = hostWithDb();
    mkdirSync(host.project.file('.git'));
    const sub = dirname(host.project.write('sub/a.txt', ''));
    host.folders = [sub];
    (await openWindow(host)).servers.register({ name: 'here', tools: { run: { handler: () => 'ran' } } });
    expect(await (await serve(host, { cwd: sub })).names()).toEqual(
      expect.arrayContaining(['db_echo', 'here_run']),
    );
    host.project.write('.vscode/settings.json', { 'patchbay.askTools': ['mcp__db'] });
    expect(await (await serve(host, { cwd: sub })).names()).not.toContain('here_run');
    expect(await (await serve(host, { flags: ['--workspace', sub] })).names()).toContain('here_run');
  });

  it('tells the window of the Apps that are open, and of no subscription that was refused', async () => {
    const host = hostWithDb();
    const app = (name: string) =>
      host.project.scripted(name, {
        tools: [{ name: 'save', _meta: { ui: { resourceUri: `ui://${name}` } } }],
        resources: [{ uri: `ui://${name}`, name, text: '<p>' }],
      });
    host.project.servers({ a: app('a'), b: app('b') });
    host.claude.write('settings.json', {
      enableAllProjectMcpServers: true,
      permissions: { allow: ['mcp__a', 'mcp__b'] },
    });
    const { client, text, nextChange, notifications } = await serve(host, { drawsApps: true });
    await expect(client.subscribeResource({ uri: 'no://such' })).rejects.toThrow('No server has');
    await client.readResource({ uri: 'ui://a' });
    await Promise.all([nextChange(), openWindow(host)]);
    await client.readResource({ uri: 'ui://b' });
    expect(await text('save')).toContain('The user refused');
    expect(notifications).not.toContain('notifications/resources/updated');
  });

  it('keeps the session as the window opens, reloads and closes, and sends no call twice', async () => {
    const host = hostWithDb();
    const { client, text, call, next, nextChange } = await serve(host);
    const uri = 'db://schema';
    await client.subscribeResource({ uri });
    const begin = async (signal?: AbortSignal) => {
      let result!: Promise<unknown>;
      await new Promise((onprogress) => (result = call('db_wait', {}, { onprogress, signal }).catch(String)));
      return { result };
    };
    const cancel = new AbortController();
    await begin(cancel.signal);
    const alone = host.project.starts('db').at(-1)!;

    const [, first] = await Promise.all([nextChange(), openWindow(host)]);
    expect(await text('db_echo')).toBe('{}');
    expect(first.history.calls[0]).toMatchObject({ tool: 'echo' });
    expect(isAlive(alone)).toBe(true);
    cancel.abort();
    await eventually(() => isAlive(alone)).toBe(false);
    await Promise.all([next('resources/updated'), call('db_edit', { uri, text: 'Two tables.' })]);

    const { result } = await begin();
    await first.close();
    expect(JSON.stringify(await result)).toContain('may have run');
    const second = await openWindow(host);
    await call('db_echo', { n: 2 });
    expect(second.history.calls[0]).toMatchObject({ arguments: { n: 2 } });
    const moved = nextChange();
    await second.close();
    await moved;
    expect(await text('db_echo', { n: 3 })).toBe('{"n":3}');
    expect(host.project.calls('db')).toEqual(['wait', 'echo', 'edit', 'wait', 'echo', 'echo']);
  });

  it("withdraws the client's question when the window closes", async () => {
    const host = hostWithDb();
    host.user.confirmCall = async (_prompt, { place, signal }) => {
      const button = { label: 'Refuse', take: async () => undefined };
      await place!({ title: 'Run?', text: undefined, review: button, answers: [button], signal });
      return 'refuse';
    };
    const window = await openWindow(host);
    let withdrawn!: Promise<unknown>;
    const { text } = await serve(host, {
      elicit: (_params, signal) => ((withdrawn = once(signal, 'abort')), void window.close(), withdrawn),
    });
    expect(await text('db_new')).toContain('closed or reloaded');
    await withdrawn;
  });

  it.skipIf(process.platform === 'win32')(
    'has a channel that needs the token in a private file',
    async () => {
      const window = await openWindow(hostWithDb());
      const { path, address } = recordOf(window.stateFolder()!);
      expect([path, address, dirname(address)].map((each) => statSync(each).mode & 0o777)).toEqual([
        0o600, 0o600, 0o700,
      ]);
      const socket = connect(address);
      socket.write('{"token":"guess"}\n{"jsonrpc":"2.0","id":1,"method":"tools/list"}\n');
      expect(await readAll(socket)).toBe('');
      await window.close();
      expect(readdirSync(dirname(path))).toEqual([]);
    },
  );

  it.each(['is gone', 'is another program'])('runs alone where the window %s', async (fault) => {
    const host = hostWithDb();
    const window = await openWindow(host);
    const { path, ...record } = recordOf(window.stateFolder()!);
    await window.close();
    const address = join(host.home, 's');
    writeFileSync(path, JSON.stringify({ ...record, address }));
    let heard = '';
    if (fault === 'is another program') {
      const other = createServer((socket) =>
        socket.on('data', (data) => (heard += data)).write('{"token":"x"}\n'),
      );
      await once(other.listen(address), 'listening');
      onTestFinished(() => void other.close());
    }
    expect(await (await serve(host)).text('db_echo')).toBe('{}');
    expect(heard).not.toContain('jsonrpc');
  });
});
