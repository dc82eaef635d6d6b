// Version 1 of each stored format, written out. A later release must open these as they stand.
import { createHash } from 'node:crypto';
import { expect, it } from 'vitest';
import { callText, open } from '../support/core';
import { TestHost } from '../support/host';
import { Project } from '../support/project';
import { openHttp, openWith, trustingHost } from './connections/setting';

const sha256 = (value: unknown) =>
  createHash('sha256')
    .update(JSON.stringify([value]))
    .digest('hex');
const keyOf = (host: TestHost) => JSON.stringify([host.project.file('.mcp.json'), '', 'srv']);
const storageOf = (host: TestHost) => new Project(host.storage.workspace);
const store = (host: TestHost, name: string, items: object) =>
  storageOf(host).write(`${name}.json`, { version: 1, items });

it.each([
  [
    { command: 'npx', args: ['x'] },
    { args: ['x'], command: 'npx', env: {}, type: 'stdio' },
  ],
  [
    { type: 'http', url: 'https://a.test' },
    { headers: {}, type: 'http', url: 'https://a.test' },
  ],
])('opens the approval of %j', async (written, entry) => {
  const host = new TestHost();
  store(host, 'approvals', { [keyOf(host)]: { fingerprint: sha256(entry), entry } });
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
  store(host, 'switches', { [keyOf(host)]: false });
  store(host, 'watch-mode', { [keyOf(host)]: 'src/**' });
  store(host, 'history', { 1: call });
  const { bay, server } = await openWith(host, { command: 'npx' });
  expect([server.status, server.watchGlob, bay.history.calls]).toEqual(['disabled', 'src/**', [call]]);
});

it('opens the accepted tools', async () => {
  const host = trustingHost();
  host.userSettings = {};
  const inputSchema = { type: 'object' };
  store(host, 'known-tools', {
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
  storageOf(host).write('rules.json', {
    version: 1,
    permissions: { allow: [], ask: [], deny: ['mcp__srv__echo(text:no)'] },
  });
  const { bay } = await openHttp({}, {}, host);
  expect(await callText(bay, 'mcp__srv__echo', { text: 'yes' })).toBe('{"text":"yes"}');
  await expect(callText(bay, 'mcp__srv__echo', { text: 'no' })).rejects.toThrow(
    'your rules for this workspace',
  );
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

it.each([
  ['a later release', '{"version":2,"list":[]}', 'switches.json'],
  ['damage', '{"version":1,"ite', 'switches.json.damaged'],
])('does not overwrite a file that it cannot read because of %s', async (_cause, text, keptAs) => {
  const host = new TestHost();
  storageOf(host).write('switches.json', text);
  const { bay, server } = await openWith(host, { command: 'npx' });
  await bay.servers.setEnabled(server, false);
  expect([server.status, storageOf(host).read(keptAs)]).toEqual(['disabled', text]);
});
