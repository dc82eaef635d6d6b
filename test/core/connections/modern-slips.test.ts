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
