// Version 1 of each stored format, written out. A later release must open these as they stand.
import { createHash } from 'node:crypto';
import { basename, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { callText, open } from '../support/core';
import { TestHost } from '../support/host';
import { Project } from '../support/project';
import { verdict } from './agents/setting';
import { openHttp, openWith, trustingHost } from './connections/setting';

const sha256 = (value: unknown) =>
  createHash('sha256')
    .update(JSON.stringify([value]))
    .digest('hex');
const keyOf = (host: TestHost) => JSON.stringify([host.project.file('.mcp.json'), '', 'srv']);
const storageOf = (host: TestHost) => new Project(host.storage.workspace);
const store = (host: TestHost, name: string, items: object) =>
  storageOf(host).write(`${name}.json`, { version: 1, items });

/** The folder of the project or the workspace, in the shared state that `PATCHBAY_HOME` names. */
function sharedFolder(host: TestHost, kind: 'projects' | 'workspaces') {
  const { path } = host.project;
  host.env.PATCHBAY_HOME = join(host.home, 'state');
  return new Project(join(host.env.PATCHBAY_HOME, kind, `${basename(path)}-${sha256(path).slice(0, 16)}`));
}
const projectOf = (host: TestHost) => sharedFolder(host, 'projects');

describe.each([
  ["the editor's storage", storageOf, storageOf],
  ['the shared state', projectOf, (host: TestHost) => sharedFolder(host, 'workspaces')],
])('from %s', (_place, folderOf, rulesOf) => {
  const keep = (host: TestHost, name: string, items: object) =>
    folderOf(host).write(`${name}.json`, { version: 1, items });

  it.each([
    [
      { command: 'npx', args: ['x'] },
      { args: ['x'], command: 'npx', env: {}, type: 'stdio' },
    ],
    [
      { command: 'npx', args: ['x'], tools: ['a'] },
      { args: ['x'], command: 'npx', env: {}, type: 'stdio' },
    ],
    [
      { type: 'http', url: 'https://a.test' },
      { headers: {}, type: 'http', url: 'https://a.test' },
    ],
  ])('opens the approval of %j', async (written, entry) => {
    const host = new TestHost();
    keep(host, 'approvals', { [keyOf(host)]: { fingerprint: sha256(entry), entry } });
    expect((await openWith(host, written)).server.status).toBe('disconnected');
  });

  it('opens switches, watch mode and the history', async () => {
    const host = new TestHost();
    const call = {
      id: '1',
      time: 1,
      caller: 'user',
      name: 'mcp__srv__a',
      outcome: 'ok',
      milliseconds: 2,
      arguments: { a: 1 },
      isExact: true,
      response: { content: [] },
    };
    keep(host, 'switches', { [keyOf(host)]: false });
    store(host, 'watch-mode', { [keyOf(host)]: 'src/**' });
    keep(host, 'history', { 1: call });
    const { bay, server } = await openWith(host, { command: 'npx' });
    expect([server.status, server.watchGlob, bay.history.calls]).toEqual(['disabled', 'src/**', [call]]);
  });

  it('opens the accepted tools', async () => {
    const host = trustingHost();
    host.userSettings = {};
    const inputSchema = { type: 'object' };
    keep(host, 'known-tools', {
      [keyOf(host)]: { echo: { description: 'As it was', inputSchema }, pid: { inputSchema } },
    });
    const { bay, server } = await openHttp({}, {}, host);
    await bay.servers.start(server);
    expect(server.tools.filter((tool) => bay.policy.hasChanged(server, tool))).toMatchObject([
      { name: 'echo' },
    ]);
  });

  it("opens the workspace's private rules", async () => {
    const host = trustingHost();
    rulesOf(host).write('rules.json', {
      version: 1,
      permissions: { allow: [], ask: [], deny: ['mcp__srv__echo(text:no)'] },
    });
    const { bay } = await openHttp({}, {}, host);
    expect(await callText(bay, 'mcp__srv__echo', { text: 'yes' })).toBe('{"text":"yes"}');
    await expect(callText(bay, 'mcp__srv__echo', { text: 'no' })).rejects.toThrow(
      'your rules for this workspace',
    );
  });
});

it('writes an approval, its revoke and an accepted tool in these forms', async () => {
  const host = new TestHost();
  const read = (name: string) => JSON.parse(state.read(`${name}.json`));
  const state = projectOf(host);
  const { bay, server, http } = await openHttp({}, {}, host);
  await bay.servers.approve([server.definition!]);
  await bay.known.accept(server, server.tools);
  const entry = { headers: {}, type: 'http', url: http.url };
  expect(read('approvals')).toEqual({
    version: 1,
    items: { [keyOf(host)]: { fingerprint: sha256(entry), fingerprintVersion: 2, entry, secrets: {} } },
  });
  expect(read('known-tools')).toMatchObject({
    version: 1,
    items: { [keyOf(host)]: { echo: { version: 2, inputSchema: { type: 'object' }, annotations: {} } } },
  });
  await bay.approvals.revoke(server.definition!);
  expect(read('approvals')).toEqual({ version: 1, items: {}, cleared: [keyOf(host)] });
});

it("opens a project's list of workspaces, and the rules that it leads to", async () => {
  const host = trustingHost();
  projectOf(host).write('workspaces.json', { version: 1, items: { other: [''] } });
  new Project(host.env.PATCHBAY_HOME).write('workspaces/other/rules.json', {
    version: 1,
    permissions: { deny: ['mcp__srv__echo'] },
  });
  const { bay } = await openHttp({}, {}, host);
  await expect(callText(bay, 'mcp__srv__echo')).rejects.toThrow('your rules for another workspace');
});

it('opens the calls of agents, and what the hook knows of a server and of a window', async () => {
  const host = new TestHost();
  const state = projectOf(host);
  const names = { caller: 'agent', agent: 'claude', name: 'mcp__srv__a' };
  const call = { ...names, id: '1', time: 1, outcome: 'unreported', milliseconds: 0, arguments: {} };
  const lines = [
    { isUnique: true, call },
    { time: 5, outcome: 'ok' },
  ];
  state.write(
    'agent-calls/0000000001.jsonl',
    lines.map((line) => `\n${JSON.stringify({ version: 1, key: 'k', ...line })}`).join(''),
  );
  const { bay } = await openWith(host, { command: 'npx' });
  expect(bay.history.calls).toEqual([{ ...call, outcome: 'ok', milliseconds: 4 }]);

  const entry = sha256({ args: [], command: 'npx', env: {}, type: 'stdio' });
  state.write('listings.json', {
    version: 1,
    items: { [`srv:${entry}`]: { time: 1, title: 'Acme', tools: { a: {} } } },
  });
  const window = {
    time: 1,
    folders: [],
    file: 'app.code-workspace',
    rules: { disallowedTools: ['mcp__srv__a'] },
  };
  state.write('open-workspaces.json', { version: 1, items: { [process.ppid]: window } });
  expect(await verdict(host, 'local', 'mcp_acme_a')).toBe('deny');
});

it('passes over a file of the editor that is marked as taken in', async () => {
  const host = trustingHost();
  store(host, 'switches', { [keyOf(host)]: false });
  storageOf(host).write('switches.json.migrated', '');
  expect((await openWith(host, { command: 'npx' })).server.status).toBe('disconnected');
});

it('opens a stored value and a sign-in', async () => {
  const host = trustingHost();
  const { bay, http, endpoint } = await openHttp({}, { headers: { 'X-Key': '${KEY}' } }, host);
  await bay.close();
  const secretKey = `value.v1.${sha256([host.storage.workspace, keyOf(host), 'KEY'])}`;
  const destination = { destination: http.url, destinationFingerprint: sha256(http.url) };
  store(host, 'values', {
    [secretKey]: { entryKey: keyOf(host), server: 'srv', variable: 'KEY', secretKey, ...destination },
  });
  const grant = {
    version: 1,
    client: { client_id: 'c' },
    tokens: { access_token: 'the-token' },
    redirectUrl: 'http://localhost:1/callback',
  };
  host.stored
    .set(secretKey, 'the-value')
    .set(`oauth.v1.${sha256([http.url, null, null])}`, JSON.stringify(grant));

  await callText(await open(host), 'mcp__srv__echo');
  expect(endpoint.requests.at(-1)?.headers).toMatchObject({
    'x-key': 'the-value',
    authorization: 'Bearer the-token',
  });
});

it("opens an entry's own sign-in", async () => {
  const host = trustingHost();
  const { bay, http, endpoint } = await openHttp({}, {}, host);
  await bay.close();
  const address = sha256([http.url, null, null]);
  const place = JSON.stringify([host.project.file('.mcp.json'), '', '']);
  const holder = { entryKey: keyOf(host), name: 'srv', place, address, secretKey: 'oauth.v2.an-id' };
  const issued = { client: { client_id: 'c' }, tokens: { access_token: 'the-token' } };
  const grant = {
    version: 1,
    ...issued,
    redirectUrl: 'http://localhost:1/callback',
    replaced: [issued],
    spent: [issued],
  };
  host.stored
    .set(`oauth.v2.holders.${address}`, JSON.stringify({ holders: [holder] }))
    .set(holder.secretKey, JSON.stringify(grant));

  await callText(await open(host), 'mcp__srv__echo');
  expect(endpoint.requests.at(-1)?.headers.authorization).toBe('Bearer the-token');
});

it.each([
  ['a later release', '{"version":2,"list":[]}', 'switches.json'],
  ['damage', '{"version":1,"ite', 'switches.json.damaged'],
])('does not overwrite a file that it cannot read because of %s', async (_cause, text, keptAs) => {
  const host = new TestHost();
  projectOf(host).write('switches.json', text);
  const { bay, server } = await openWith(host, { command: 'npx' });
  await bay.servers.setEnabled(server, false);
  expect([server.status, projectOf(host).read(keptAs)]).toEqual(['disabled', text]);
});
