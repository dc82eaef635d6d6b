import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from 'undici';
import { describe, expect, it, onTestFinished } from 'vitest';
import { callText } from '../../support/core';
import { sendJson } from '../../support/http-server';
import { failureOf, openHttp, openPlain, serve, trustingHost } from './setting';

function impatientHost() {
  const host = trustingHost();
  host.env.MCP_TIMEOUT = '4000';
  return host;
}

describe('a start that gets no answer', () => {
  it('names Content-Length framing, without waiting for the timeout', async () => {
    const { message } = await failureOf(await openPlain({ framing: 'header' }));
    expect(message).toMatch(/^It frames its messages with a "Content-Length" header/);
  });

  it.each([
    [{ framing: 'none' }, /It wrote "\{"id".*" to stdout, with no line break to end it\./],
    [
      { framing: 'indented' },
      'It printed "}" to stdout, which is no message: a message must be on one line.',
    ],
    [{ silent: ['initialize'] }, 'It wrote no answer to stdout.'],
    [
      { texts: { initialize: '{"jsonrpc":"2.0","id":"abc","result":{}}' } },
      'It sent a reply with "abc" as its id',
    ],
  ])('says what was seen: %j', async (script, seen) => {
    expect((await failureOf(await openPlain(script, {}, impatientHost()))).message).toMatch(seen);
  });
});

it('says what came in place of the answer to a call that timed out', async () => {
  const { bay } = await openPlain({}, { timeout: 3000 });
  const text = '{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"Parse error"}}';
  await expect(callText(bay, 'mcp__srv__raw', { text })).rejects.toThrow(
    'It did not answer within 3 s. It sent a reply ("Parse error") with null as its id, which no request had.',
  );
});

it.each([
  [
    { tools: [], capabilities: { tools: {} } },
    'It offers no tools: it declared them, but its list is empty.',
  ],
  [{ broken: ['tools/list'], capabilities: {} }, 'it declared none, and answered "The database is away".'],
  [{ results: { 'tools/list': { functions: [{}] } } }, 'Its list has no "tools", only "functions".'],
])('says why there are no tools: %j', async (script, notice) => {
  const { bay, server } = await openPlain(script);
  await bay.servers.start(server);
  expect(server.notices).toEqual([expect.stringContaining(notice)]);
});

it('fails a call when its server closes stdout and lives on', async () => {
  const { bay } = await openPlain({ stubborn: true });
  await expect(callText(bay, 'mcp__srv__closeStdout')).rejects.toThrow(
    'srv: It closed its stdout and went on running',
  );
});

describe('a request that is accepted with no reply', () => {
  it.each([202, 204, 200])('fails with the status %d', async (status) => {
    const { bay, endpoint, server } = await openHttp();
    endpoint.intercept = (_request, response, message) =>
      message?.method === 'tools/call' && Boolean(response.writeHead(status).end());
    await expect(callText(bay, 'mcp__srv__echo')).rejects.toThrow(
      `srv: The server answered ${status} with no reply`,
    );
    expect(server.status).toBe('connected');
  });

  it('is answered where the reply comes on the notification stream', async () => {
    const { bay, endpoint } = await openHttp();
    let open!: (stream: ServerResponse) => void;
    const opened = new Promise<ServerResponse>((resolve) => (open = resolve));
    endpoint.intercept = async (request, response, message) => {
      if (request.method === 'GET') open(response.writeHead(200, { 'content-type': 'text/event-stream' }));
      else if (message?.method !== 'tools/call') return false;
      else {
        await once(response.writeHead(202).end(), 'close');
        (await opened).write(
          `data: ${JSON.stringify({ jsonrpc: '2.0', id: message.id, result: 'late' })}\n\n`,
        );
      }
      return true;
    };
    expect(await callText(bay, 'mcp__srv__echo')).toBe('late');
  });
});

describe('a call that the server refuses with a status', () => {
  it.each([400, 404])('is sent once, although a %d speaks of the session', async (status) => {
    const { bay, endpoint, server } = await openHttp();
    endpoint.intercept = (_request, response, message) => {
      if (message?.method === 'tools/call')
        sendJson(response, status, { error: 'No such session of therapy' });
      return response.headersSent;
    };
    await expect(callText(bay, 'mcp__srv__echo')).rejects.toThrow(
      `The server answered ${status}: {"error":"No such`,
    );
    expect(endpoint.requests.filter(({ message }) => message?.method === 'tools/call')).toHaveLength(1);
    expect(server.status).toBe('connected');
  });

  it.each([
    [400, { error: 'Bad Request' }],
    [404, { error: 'Method not found' }],
  ])('is sent once, and the session lives on, where a ping always gets %d', async (status, refusal) => {
    const { bay, endpoint, server } = await openHttp();
    endpoint.intercept = (_request, response, message) => {
      if (message?.method === 'ping') sendJson(response, status, refusal);
      if (message?.method === 'tools/call') sendJson(response, 400, { error: 'Bad Request' });
      return response.headersSent;
    };
    await expect(callText(bay, 'mcp__srv__echo')).rejects.toThrow('The server answered 400');
    expect(endpoint.requests.filter(({ message }) => message?.method === 'tools/call')).toHaveLength(1);
    expect(server.status).toBe('connected');
  });

  it('is sent once where it ran, and ended the session', async () => {
    const { bay, endpoint } = await openHttp({ forgotten: 400 });
    endpoint.intercept = (_request, response, message) => {
      if (message?.method !== 'tools/call') return false;
      endpoint.sessions.clear();
      sendJson(response, 400, { error: 'The session was closed by the tool' });
      return true;
    };
    await expect(callText(bay, 'mcp__srv__echo')).rejects.toThrow(
      'The session ended, and the request may have run.',
    );
    expect(endpoint.requests.filter(({ message }) => message?.method === 'tools/call')).toHaveLength(1);
  });
});

it.each([
  ['its headers', true],
  ['its body', false],
])("waits for %s beyond the limit of Node's fetch, which other requests keep", async (_part, json) => {
  const usual = getGlobalDispatcher();
  setGlobalDispatcher(new Agent({ headersTimeout: 1, bodyTimeout: 1 }));
  onTestFinished(() => setGlobalDispatcher(usual));
  const silent = await serve(() => undefined);
  const { bay, endpoint } = await openHttp({ json });
  endpoint.intercept = async (_request, response, message) => {
    if (message?.method !== 'tools/call') return false;
    response.setHeader('content-type', json ? 'application/json' : 'text/event-stream');
    if (!json) response.flushHeaders();
    // Two requests in a row run into the limit while ours is waiting.
    for (const attempt of [1, 2])
      await expect(fetch(`${silent.url}?${attempt}`)).rejects.toMatchObject({
        cause: { code: 'UND_ERR_HEADERS_TIMEOUT' },
      });
    const reply = JSON.stringify({ jsonrpc: '2.0', id: message.id, result: 'late' });
    response.end(json ? reply : `data: ${reply}\n\n`);
    return true;
  };
  expect(await callText(bay, 'mcp__srv__echo')).toBe('late');
});
