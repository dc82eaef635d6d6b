import { once } from 'node:events';
import { request } from 'node:http';
import { expect, it } from 'vitest';
import { openGateway } from './gateway-setting';

const initialize = JSON.stringify({
  jsonrpc: '2.0',
  id: 1,
  method: 'initialize',
  params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'test', version: '1' } },
});
const ping = JSON.stringify({ jsonrpc: '2.0', id: 2, method: 'ping' });

/** Not `fetch`, which does not send a Host header as given. */
async function post(url: string, headers: object, body = initialize) {
  const accepted = { accept: 'application/json, text/event-stream', 'content-type': 'application/json' };
  const sent = request(url, { method: 'POST', headers: { ...accepted, ...headers }, agent: false });
  const [response] = await once(sent.end(body), 'response');
  sent.on('error', () => undefined);
  response.resume();
  return { status: response.statusCode, session: { 'mcp-session-id': response.headers['mcp-session-id'] } };
}

it('listens on loopback, at one address, with a token of its own, and starts no server by that', async () => {
  const { gateway, address, host } = await openGateway({ notes: {} });
  expect(address.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/mcp$/);
  expect(await gateway.start()).toEqual(address);
  expect((await openGateway()).address.headers).not.toEqual(address.headers);
  expect(host.project.starts('notes')).toEqual([]);
});

it.each([
  ['no token', { Authorization: '' }],
  ['a wrong token', { Authorization: `Bearer ${'a'.repeat(43)}` }],
  ['a foreign Host', { host: 'rebound.test' }],
  ['a foreign Origin', { origin: 'https://page.test' }],
  ['the Origin of a local page', { origin: 'http://localhost:3000' }],
  ['an opaque Origin', { origin: 'null' }],
])('refuses a request with %s, in a session too', async (_name, fault) => {
  const { address, host, gateway } = await openGateway({ notes: {} });
  const { url, headers } = address;
  expect((await post(url, { ...headers, ...fault })).status).toBe(403);
  expect(gateway.hasSession).toBe(false);
  expect(host.project.starts('notes')).toEqual([]);

  const { session } = await post(url, headers);
  expect((await post(url, { ...headers, ...session, ...fault }, ping)).status).toBe(403);
  expect((await post(url, { ...headers, ...session }, ping)).status).toBe(200);
});

it.each([
  ['is not JSON', '{', {}, 400],
  ['has no session', ping, {}, 400],
  ['has an unknown session', ping, { 'mcp-session-id': 'gone' }, 404],
  ['is over 4 MB', '', { 'content-length': 5_000_000 }, 413],
])('keeps nothing of a request that %s', async (_name, body, extra, status) => {
  const { address, gateway } = await openGateway();
  expect((await post(address.url, { ...address.headers, ...extra }, body)).status).toBe(status);
  expect(gateway.hasSession).toBe(false);
});

it('keeps sixteen sessions, and ends the one that was used longest ago', async () => {
  const { url, headers } = (await openGateway()).address;
  const sessions: object[] = [];
  const statusOf = async (session: object) => (await post(url, { ...headers, ...session }, ping)).status;
  while (sessions.length < 16) sessions.push((await post(url, headers)).session);
  await statusOf(sessions[0]);
  await post(url, headers);
  expect(await Promise.all(sessions.slice(0, 3).map(statusOf))).toEqual([200, 404, 200]);
});

it('has no session once its client has ended it, or has just left', async () => {
  const { gateway, connect } = await openGateway();
  const polite = await connect();
  expect(gateway.hasSession).toBe(true);
  await polite.transport.terminateSession();
  expect(gateway.hasSession).toBe(false);

  await (await connect()).client.close();
  await expect.poll(() => gateway.hasSession, { timeout: 30_000 }).toBe(false);
});

it('cancels running calls when it closes, and does not start again', async () => {
  const { gateway, connect, host } = await openGateway({ slow: { tools: [{ name: 'wait', does: 'wait' }] } });
  const { call } = await connect();
  await new Promise((onprogress) => void call('slow_wait', {}, { onprogress }).catch(() => undefined));
  await gateway.close();
  await expect
    .poll(() => host.project.events('slow'), { timeout: 30_000 })
    .toContainEqual({ cancelled: true });
  await expect(gateway.start()).rejects.toThrow('closed');
});
