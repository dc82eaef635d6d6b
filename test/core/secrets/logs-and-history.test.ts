import { expect, it } from 'vitest';
import { callText, open } from '../../support/core';
import {
  eventually,
  failureOf,
  openHttp,
  openPlain,
  openWith,
  stdio,
  trustingHost,
} from '../connections/setting';
import { storedText } from './setting';

const secret = 'Zx81kLmQ9aR4tYw7';
const env = { API_TOKEN: secret };

async function pastCallWith(args: object, fields: object = {}) {
  const { bay } = await openPlain({}, fields);
  await callText(bay, 'mcp__srv__pid', args);
  return bay.history.calls[0];
}

it('masks each line of a secret that has several', async () => {
  const key = 'first-Qm4Lr7Tn\r\n  second-2Vb9Wc5Y\nthird-d3Fe6Gh0\n';
  const { bay, server } = await openPlain({ stderr: `key: ${key}done\n` }, { env: { PRIVATE_KEY: key } });
  await bay.servers.start(server);
  await eventually(() => server.log.text).toContain('done');
  expect(server.log.text).not.toMatch(/first|second|third/);
});

it.each([
  ['stdout', 190],
  ['stderr', 290],
  ['stderr', 3990],
])('shows no start of a secret where a line on %s is cut after %i characters', async (stream, length) => {
  const opened = await openPlain(
    { [stream]: `${'-'.repeat(length)}${secret} and on\n`, exitCode: 1 },
    { env },
  );
  const { message } = await failureOf(opened);
  expect(message).toContain('-----');
  expect(message + opened.server.log.text + opened.server.notices.join()).not.toContain('Zx81');
});

it('shows no start of a secret in a line that is too long to be read', async () => {
  const opened = await openPlain({ stderr: `${'-'.repeat(246)}${secret}${'-'.repeat(70_000)}\n` }, { env });
  await opened.bay.servers.start(opened.server);
  await eventually(() => opened.server.log.text).toContain('-••••…');
});

it("shows no start of a secret where an HTTP error's text is cut", async () => {
  const opened = await openHttp({}, { headers: { 'X-Api-Key': secret } });
  opened.endpoint.intercept = (_request, response) =>
    !!response.writeHead(500).end(`${'-'.repeat(190)}${secret}`);
  expect((await failureOf(opened)).message).toContain('-••••…');
});

it('masks a secret that comes in pieces, with colours between them', async () => {
  const pieces = JSON.stringify([
    secret.slice(0, 5),
    '\x1b[31m',
    secret.slice(5, 9),
    `${secret.slice(9)} done\n`,
  ]);
  const program = `const pieces = ${pieces}; const next = () => pieces.length && process.stderr.write(pieces.shift(), () => setTimeout(next, 5)); next();`;
  const host = trustingHost();
  const opened = await openWith(host, {
    command: process.execPath,
    args: [host.project.write('p.cjs', program)],
    env,
  });
  await failureOf(opened);
  expect(opened.server.log.text).toContain('[stderr] •••• done');
});

it('masks keys, lists and numbers in the history, and says where', async () => {
  const args = {
    byKey: { [secret]: 1 },
    token: ['unknown-one'],
    auth: { type: 'basic', pin: 4711 },
    n: [1, 918273645],
  };
  expect(await pastCallWith(args, { env: { ...env, DB_PASSWORD: '918273645' } })).toMatchObject({
    arguments: {
      byKey: { '••••': 1 },
      token: ['••••'],
      auth: { type: 'basic', pin: '••••' },
      n: [1, '••••'],
    },
    isExact: false,
    altered: [['byKey'], ['token', 0], ['auth', 'pin'], ['n', 1]],
  });
});

it('keeps large arguments as an object, with the small ones whole', async () => {
  const call = await pastCallWith({
    a: 'a'.repeat(10_000),
    b: 'b'.repeat(7000),
    c: 'c'.repeat(7000),
    path: 'x.txt',
  });
  expect(call).toMatchObject({ arguments: { path: 'x.txt' }, altered: [['a'], ['c']] });

  const many = await pastCallWith({ rows: Array.from({ length: 50_000 }, (_, index) => index) });
  expect(many.altered).toEqual([['rows']]);
  expect(JSON.stringify(many.arguments).length).toBeLessThan(40_000);
});

it('can repeat a call whose arguments only sound like secrets', async () => {
  const args = {
    issueKey: 'PROJ-1234',
    project_key: 'PROJ',
    key: 'colour',
    settingKey: 'editor.fontSize',
    keys: ['Enter'],
    idempotencyKey: '3f2b8c1e-77aa-4c1d-9f10-5b6a7c8d9e0f',
    pageToken: 'CiAKGjBpNDd2Nmp2Zml2cXRwYjBpOXA',
    max_tokens: 4096,
    tokenType: 'refresh',
    author: 'Ada',
    useAuth: true,
  };
  expect(await pastCallWith(args)).toMatchObject({ arguments: args, isExact: true });
});

it('masks arguments that are secrets by their name, or by their name and look', async () => {
  const args = {
    apiKey: 'abc',
    dbpassword: 'abc',
    stripeKey: `${secret}0000`,
    config: `{"token": "${secret}"}`,
  };
  expect((await pastCallWith(args)).arguments).toEqual({
    apiKey: '••••',
    dbpassword: '••••',
    stripeKey: '••••',
    config: '{"token": "••••"}',
  });
});

it('masks the secret of a server that has not started, unless its entry awaits approval', async () => {
  const host = trustingHost();
  host.approveAll = false;
  host.claude.write('.claude.json', {
    mcpServers: { srv: stdio(host, 'plain'), idle: { command: 'x', env } },
  });
  host.project.servers({ pending: { command: 'x', env: { PASSWORD: 'drop-table' } } });
  const bay = await open(host);
  await callText(bay, 'mcp__srv__pid', { a: secret, b: 'drop-table' });
  expect(bay.history.calls[0].arguments).toEqual({ a: '••••', b: 'drop-table' });
});

it('keeps the secrets of an approved entry off the disk', async () => {
  const host = trustingHost();
  const { bay, server } = await openWith(host, {
    type: 'http',
    url: 'http://127.0.0.1/mcp',
    headersHelper: `get-headers --token ${secret}`,
  });
  await bay.approvals.approve(server.definition!, bay.config.current);
  expect(storedText(host)).toContain('get-headers --token ••••');
});
