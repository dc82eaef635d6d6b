import { describe, expect, it } from 'vitest';
import type { DestinationChange } from '../../../src/core/host';
import { callText, open } from '../../support/core';
import { storedText } from '../secrets/setting';
import { failureOf, openHttp, openPlain, serve, stdio, trustingHost } from './setting';
import { PlainEndpoint } from '../../support/http-server';

const secret = 'hunter2-9f8e7d6c5b4a';

it("gives a process the whole environment, its entry's variables, and the workspace as its folder", async () => {
  const host = trustingHost();
  Object.assign(host.env, { HTTPS_PROXY: 'http://127.0.0.1:9', TEAM: 'red', EMPTY: '' });
  host.project.write('.env', '\uFEFFFROM_FILE=yes\r\nA=loses\r\n');
  const env = { A: '${TEAM}', B: '${NOPE:-fallback}', C: '<${EMPTY:-unused}>' };
  const { bay, project } = await openPlain({}, { env, envFile: '.env' }, host);
  const names = ['HTTPS_PROXY', 'A', 'B', 'C', 'FROM_FILE', 'CLAUDE_PROJECT_DIR'];
  expect(await Promise.all(names.map((name) => callText(bay, 'mcp__srv__env', { name })))).toEqual([
    'http://127.0.0.1:9',
    'red',
    'fallback',
    '<>',
    'yes',
    project.path,
  ]);
  expect(await callText(bay, 'mcp__srv__cwd')).toBe(project.path);
});

it("sends a remote server none of the user's own credentials", async () => {
  const host = trustingHost();
  host.env.ANTHROPIC_API_KEY = secret;
  const { bay, endpoint } = await openHttp({}, { headers: { 'X-Key': 'key=${ANTHROPIC_API_KEY}' } }, host);
  await callText(bay, 'mcp__srv__echo');
  expect(endpoint.requests.at(-1)?.headers['x-key']).toBe('key=');
});

it('keeps a secret out of the log, the history and the disk', async () => {
  const host = trustingHost();
  host.env.API_TOKEN = secret;
  host.userSettings.traceMessages = true;
  const script = { instructions: `Connected with ${secret}`, stderr: `token is ${secret}\n` };
  const { bay, server } = await openPlain(script, { env: { TOKEN: '${API_TOKEN}' } }, host);
  expect(await callText(bay, 'mcp__srv__env', { name: 'TOKEN' })).toBe(secret);
  await bay.close();

  for (const text of [server.log.text, JSON.stringify(bay.history.calls), storedText(host)]) {
    expect(text).toContain('${API_TOKEN}');
    expect(text).not.toContain(secret);
  }
});

describe('an unset variable', () => {
  const headers = { Authorization: 'Bearer ${REMOTE_TOKEN}' };

  async function storedOnce() {
    const host = trustingHost();
    const asked: string[] = [];
    host.user.askValue = async (_server, name) => (asked.push(name), secret);
    const opened = await openHttp({}, { headers }, host);
    await callText(opened.bay, 'mcp__srv__echo');
    await opened.bay.close();
    return { ...opened, asked };
  }

  it('is never sent as text', async () => {
    const opened = await openHttp({}, { headers });
    expect(await failureOf(opened)).toEqual({
      message: expect.stringContaining('${REMOTE_TOKEN} is not set'),
      field: ['headers', 'Authorization'],
    });
    expect(opened.endpoint.requests).toEqual([]);
  });

  it('is asked for once in a workspace, and again in another', async () => {
    const { host, asked, endpoint } = await storedOnce();
    await callText(await open(host), 'mcp__srv__echo');
    expect(asked).toEqual(['REMOTE_TOKEN']);
    expect(endpoint.requests.at(-1)?.headers.authorization).toBe(`Bearer ${secret}`);

    host.storage = { ...host.storage, workspace: `${host.storage.workspace}-other` };
    await callText(await open(host), 'mcp__srv__echo');
    expect(asked).toHaveLength(2);
  });

  it('goes to a new URL only after the user agrees', async () => {
    const { host, http } = await storedOnce();
    const elsewhere = new PlainEndpoint();
    const { url } = await serve(elsewhere.handle);
    host.project.servers({ srv: { type: 'http', url, headers } });
    const changes: DestinationChange[] = [];
    host.user.confirmDestination = async (change) => changes.push(change) > 1;
    const bay = await open(host);

    await expect(callText(bay, 'mcp__srv__echo')).rejects.toThrow(/given to another url/);
    expect(elsewhere.requests).toEqual([]);
    expect(changes).toEqual([{ server: 'srv', variables: ['REMOTE_TOKEN'], before: http.url, after: url }]);
    await callText(bay, 'mcp__srv__echo');
    expect(elsewhere.requests.at(-1)?.headers.authorization).toBe(`Bearer ${secret}`);
  });

  it('goes to no other entry', async () => {
    const { host, asked } = await storedOnce();
    host.project.servers({ other: { ...stdio(host, 'plain'), env: { T: '${REMOTE_TOKEN}' } } });
    await callText(await open(host), 'mcp__other__echo');
    expect(asked).toHaveLength(2);
  });
});

describe('headersHelper', () => {
  function helping(source: string) {
    const host = trustingHost();
    Object.assign(host.env, { MY_TOKEN: secret, TEAM: 'red' });
    host.project.write('helper.cjs', source);
    return openHttp({}, { headersHelper: `"${process.execPath}" helper.cjs` }, host);
  }

  it("gives headers, and in a repository's entry sees no credentials", async () => {
    const { bay, endpoint } =
      await helping(`const { MY_TOKEN, TEAM, CLAUDE_CODE_MCP_SERVER_NAME: name } = process.env;
      console.log(JSON.stringify({ 'X-Seen': [MY_TOKEN, TEAM, name].join() }));`);
    await callText(bay, 'mcp__srv__echo');
    expect(endpoint.requests.at(-1)?.headers['x-seen']).toBe(',red,srv');
  });

  it("in a repository's entry is kept from credentials by their name or their look, and from nothing else", async () => {
    const host = trustingHost();
    const names = [
      'SENTRY_DSN',
      'gpg_passphrase',
      'DB_PASS',
      'MYSQL_PWD',
      'SQL_CONNECTION_STRING',
      'BW_SESSION',
    ];
    const kept = ['PWD', 'DBUS_SESSION_BUS_ADDRESS', 'SSL_CERT_FILE', 'API_URL'];
    for (const name of [...names, ...kept]) host.env[name] = 'x';
    host.env.DATABASE_URL = `postgres://me:${secret}@db/app`;
    host.claude.write('settings.json', { env: { OTHER_DSN: 'x' } });
    const asked = JSON.stringify([...names, ...kept, 'DATABASE_URL', 'OTHER_DSN']);
    host.project.write(
      'helper.cjs',
      `console.log(JSON.stringify({ 'X-Seen': ${asked}.filter((name) => process.env[name]).join() }));`,
    );
    const { bay, endpoint } = await openHttp({}, { headersHelper: `"${process.execPath}" helper.cjs` }, host);
    await callText(bay, 'mcp__srv__echo');
    expect(endpoint.requests.at(-1)?.headers['x-seen']).toBe(kept.join());
  });

  it('runs once more after a 401', async () => {
    const { bay, endpoint } = await helping(
      `console.log(JSON.stringify({ Authorization: String(process.pid) }));`,
    );
    await callText(bay, 'mcp__srv__echo');
    const expired = endpoint.requests.at(-1)?.headers.authorization;
    endpoint.intercept = ({ headers }, response) =>
      headers.authorization === expired && !!response.writeHead(401).end();
    expect(await callText(bay, 'mcp__srv__echo', { n: 2 })).toBe('{"n":2}');
    expect(endpoint.calls).toEqual(['echo', 'echo']);
  });

  it.each([
    ['console.log("Bearer x")', /printed something else/],
    ['console.log("a".repeat(2 ** 21))', /printed more than 1 MB/],
    ['throw new Error("not logged in")', /exited with code 1: .*not logged in/],
  ])('is blamed for %s', async (source, message) => {
    expect(await failureOf(await helping(source))).toEqual({
      message: expect.stringMatching(message),
      field: ['headersHelper'],
    });
  });
});
