import { expect, it } from 'vitest';
import { callText } from '../../support/core';
import { sendJson } from '../../support/http-server';
import { namesOf, openHttp, toolNamed } from './setting';

/** Revision 2026-07-28 by hand, with none of the fields that the SDK's server would add. */
async function openModern(answer: (method: string, headers: object) => object) {
  const opened = await openHttp();
  opened.endpoint.intercept = (request, response, message) => {
    const discovered = {
      result: { supportedVersions: ['2026-07-28'], capabilities: { tools: [], resources: true } },
    };
    const reply =
      message?.method === 'server/discover' ? discovered : answer(message!.method!, request.headers);
    sendJson(response, 'error' in reply ? 400 : 200, { jsonrpc: '2.0', id: message?.id, ...reply });
    return true;
  };
  return opened;
}

it('repairs the newest revision too, in lists of any length', async () => {
  const tools = Array.from({ length: 450 }, (_, n) => ({ ...toolNamed(`t${n}`), annotations: [] }));
  const { bay, server } = await openModern((method) => ({
    result:
      method === 'tools/list'
        ? { tools, ttlMs: null }
        : method === 'tools/call'
          ? { structuredContent: [] }
          : {},
  }));
  expect(await bay.gate.call({ name: 'mcp__srv__t449', arguments: {}, caller: 'user' })).toEqual({
    content: [],
    structuredContent: [],
  });
  expect([server.catalog?.era, namesOf(server.tools), server.notices]).toEqual([
    'modern',
    namesOf(tools),
    [],
  ]);
});

it('lists again, and decides again, before it sends a call whose headers were outdated', async () => {
  let region: object = { type: 'string' };
  const { bay, server, host } = await openModern((method, headers) => {
    if (method === 'tools/list')
      return { result: { tools: [{ name: 'query', inputSchema: { properties: { region } } }] } };
    if (method !== 'tools/call') return { result: {} };
    return 'mcp-param-region' in headers
      ? { result: 'ran' }
      : { error: { code: -32020, message: 'No header' } };
  });
  host.userSettings = { allowedTools: ['mcp__srv'] };
  await bay.config.reload();
  await bay.servers.start(server);
  region = { type: 'string', 'x-mcp-header': 'Region' };
  host.answers.push('once');
  expect(await callText(bay, 'mcp__srv__query', { region: 'eu' })).toBe('ran');
  expect(host.prompts.map(({ decision }) => decision.cause)).toEqual(['changed']);
});

const oneTool = (answer: (method: string) => object) =>
  openModern((method) =>
    method === 'tools/list' ? { result: { tools: [toolNamed('work')] } } : answer(method),
  );
const times = { createdAt: '2026-07-28T00:00:00Z', lastUpdatedAt: '2026-07-28T00:00:00Z' };
const task = {
  taskId: 't',
  status: 'working',
  ...times,
  ttlMs: null,
  pollIntervalMs: 1,
  statusMessage: null,
};

it('follows a task that is kept for ever', async () => {
  const done = { ...task, status: 'completed', result: { content: 'done' } };
  const { bay } = await oneTool((method) => ({
    result: method === 'tools/call' ? { ...task, resultType: 'task' } : done,
  }));
  expect(await callText(bay, 'mcp__srv__work')).toBe('done');
});

it('does not send a call again for a refusal that comes after its task has begun', async () => {
  const { bay, endpoint } = await oneTool((method) =>
    method === 'tools/call'
      ? { result: { ...task, resultType: 'task' } }
      : { error: { code: -32020, message: 'No header' } },
  );
  await expect(callText(bay, 'mcp__srv__work')).rejects.toThrow('No header');
  expect(endpoint.requests.filter(({ message }) => message?.method === 'tools/call')).toHaveLength(1);
});

it('leaves out a tool whose header is invalid, wherever it stands', async () => {
  const tools = Array.from({ length: 300 }, (_, n) => toolNamed(`t${n}`));
  const invalid = {
    name: 'invalid',
    inputSchema: { properties: { a: { type: 'string', 'x-mcp-header': 'a b' } } },
  };
  const { bay, server } = await openModern((method) => ({
    result: method === 'tools/list' ? { tools: [...tools, invalid] } : {},
  }));
  await bay.servers.start(server);
  expect(namesOf(server.tools)).toEqual(namesOf(tools));
});

it('asks a question that has slips, and says in a sentence when it cannot', async () => {
  const asked: unknown[] = [];
  let properties: object = { name: { type: 'string', default: null } };
  const { bay, host } = await oneTool((method) => {
    const params = { mode: null, message: 'Who?', requestedSchema: { properties, required: null } };
    const question = {
      resultType: 'input_required',
      inputRequests: { who: { method: 'elicitation/create', params } },
    };
    return { result: method !== 'tools/call' ? {} : asked.splice(0).length > 0 ? 'thanks' : question };
  });
  host.user.elicit = async (_server, request) => (asked.push(request), { action: 'accept', content: {} });
  expect(await callText(bay, 'mcp__srv__work')).toBe('thanks');
  properties = { address: { type: 'object' } };
  await expect(callText(bay, 'mcp__srv__work')).rejects.toThrow(/^srv: Its question is malformed: [^[]*$/);
});
