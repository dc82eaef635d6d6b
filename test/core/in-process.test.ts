import { McpServer as V1Server } from '@modelcontextprotocol/sdk/server/mcp.js';
import { McpServer as V2Server } from '@modelcontextprotocol/server';
import { expect, it, vi } from 'vitest';
import { SearchIndex } from '../../src/core/search/search-index';
import { callText, open } from '../support/core';
import { TestHost } from '../support/host';

const offering = (name: string, handler: (args: object) => unknown = () => 'done') => ({
  name,
  tools: { run: { handler } },
});

it.each([
  ['a string', () => 'hi', { content: [{ type: 'text', text: 'hi' }] }],
  ['a number', async () => 7, { content: [{ type: 'text', text: '7' }] }],
  [
    'an object',
    () => ({ a: 1 }),
    { content: [{ type: 'text', text: '{"a":1}' }], structuredContent: { a: 1 } },
  ],
  ['a result', () => ({ content: [], isError: true }), { content: [], isError: true }],
  [
    'a throw',
    () => Promise.reject(new Error('No luck')),
    { content: [{ type: 'text', text: 'No luck' }], isError: true },
  ],
])('makes a result of %s', async (_kind, handler, result) => {
  const bay = await open(new TestHost());
  bay.servers.register(offering('mine', handler));
  expect(await bay.gate.call({ name: 'mcp__mine__run', arguments: {}, caller: 'user' })).toEqual(result);
});

it("fills in a schema's defaults, required or not, and refuses arguments that do not fit it", async () => {
  const bay = await open(new TestHost());
  const parameters = {
    properties: { unit: { type: 'string', default: 'km' }, n: { type: 'number' } },
    required: ['unit'],
  };
  bay.servers.register({ name: 'mine', tools: { run: { parameters, handler: (args) => args } } });
  expect(JSON.parse(await callText(bay, 'mcp__mine__run', { n: 1 }))).toEqual({ n: 1, unit: 'km' });
  await expect(callText(bay, 'mcp__mine__run', { n: 'x' })).rejects.toThrow('do not fit');
});

it('leaves out a null that stands for a skipped argument, and keeps one that the schema allows', async () => {
  const bay = await open(new TestHost());
  const properties = { a: { type: 'string' }, b: { type: 'string' }, c: { type: ['string', 'null'] } };
  bay.servers.register({
    name: 'mine',
    tools: { run: { parameters: { properties, required: ['a'] }, handler: (args) => args } },
  });
  expect(await callText(bay, 'mcp__mine__run', { a: '', b: null, c: null })).toBe('{"a":"","c":null}');
  await expect(callText(bay, 'mcp__mine__run', { a: null })).rejects.toThrow('a: expected "string"');
});

it.each([V1Server, V2Server])('connects a server object of either SDK line', async (Server) => {
  const bay = await open(new TestHost());
  const server = new Server({ name: 'mine', version: '1' }) as V2Server;
  server.registerTool('greet', {}, () => ({ content: [{ type: 'text', text: 'hello' }] }));
  bay.servers.register({ name: 'mine', server });
  expect(await bay.toolbox.search('greet', 1)).toHaveLength(1);
  await bay.servers.start(bay.servers.get('mine'));
  expect(await callText(bay, 'mcp__mine__greet')).toBe('hello');
});

it('obeys the rules, and is gone when disposed', async () => {
  const host = new TestHost();
  host.userSettings.disallowedTools = ['mcp__closed'];
  const bay = await open(host);
  bay.servers.register(offering('closed'));
  const registration = bay.servers.register(offering('mine'));
  await expect(callText(bay, 'mcp__closed__run')).rejects.toThrow('is denied');
  expect(await bay.toolbox.search('run', 5)).toHaveLength(1);
  registration.dispose();
  expect(await bay.toolbox.search('run', 5)).toEqual([]);
});

it('refuses a name that is empty, taken or holds "__", and takes any other', async () => {
  const bay = await open(new TestHost());
  for (const name of ['ghi chú', '天气', '地图']) bay.servers.register(offering(name, () => name));
  for (const [name, reason] of [
    ['', /empty|needs a name/],
    ['天气', /taken/],
    ['patchbay', /taken/],
    ['a__b', /__/],
  ] as const)
    expect(() => bay.servers.register(offering(name))).toThrow(reason);
  expect(await Promise.all(bay.toolbox.offered.map(({ fullName }) => callText(bay, fullName)))).toEqual([
    'ghi chú',
    '天气',
    '地图',
  ]);
});

it('builds the index once for 400 servers in a row', async () => {
  const bay = await open(new TestHost());
  const build = vi.spyOn(SearchIndex, 'build');
  for (let n = 0; n < 400; n++)
    bay.servers.register({ name: `s${n}`, tools: { [`tool${n}`]: { handler: () => n } } });
  for (const n of [0, 399])
    expect(await bay.toolbox.search(`tool${n}`, 1)).toMatchObject([{ server: `s${n}` }]);
  expect(build).toHaveBeenCalledTimes(1);
});
