import { once } from 'node:events';
import { describe, expect, it } from 'vitest';
import { callText, open, until } from '../../support/core';
import { sendJson } from '../../support/http-server';
import { eventually, namesOf, openHttp, openPlain, stdio, toolNamed } from './setting';

describe('a list that never ends', () => {
  it.each(['resources/list', 'prompts/list'])(
    '%s holds up neither a call nor the other lists',
    async (method) => {
      const { bay, server } = await openPlain({
        endless: { method, milliseconds: 20 },
        resourceTemplates: [{ name: 'note', uriTemplate: 'note://{id}' }],
      });
      expect(namesOf(await bay.toolbox.complete())).toContain('echo');
      expect(await callText(bay, 'mcp__srv__echo')).toBe('{}');
      await until(bay, () => server.catalog?.templates.length);
      // It is still being read.
      expect(server.notices).toEqual([]);
    },
  );

  it.each([
    [{}, '1,000 pages', 1000],
    [{ characters: 500_000 }, '32 MB', 67],
    [{ items: 9000 }, '50,000 items', 50_000],
  ])('is cut at a stated limit: %j', async (page, limit, kept) => {
    const { bay, server } = await openPlain({ endless: { method: 'resources/list', ...page } });
    await bay.servers.start(server);
    await server.whenListed();
    expect(server.catalog?.resources).toHaveLength(kept);
    expect(server.notices).toEqual([
      expect.stringContaining(`Its list of resources goes on past the limit of ${limit}, so`),
    ]);
  });

  it('leaves the tools that were read by then', async () => {
    const { bay } = await openPlain({ endless: { method: 'tools/list' } });
    expect(await callText(bay, 'mcp__srv__n999_0')).toBe('{}');
  });
});

it('stops a server that was started for its lists, once the slowest has come', async () => {
  const { bay, server } = await openPlain({ endless: { method: 'prompts/list', milliseconds: 1 } });
  await bay.toolbox.complete();
  await until(bay, () => server.status === 'disconnected');
  expect(server.catalog?.prompts).toHaveLength(1000);
});

it('stores no catalogue whose slow list had not come, so that the next window asks again', async () => {
  const { bay, host } = await openPlain({ silent: ['prompts/list'] });
  await bay.toolbox.complete();
  await bay.close();
  stdio(host, 'plain', { prompts: [{ name: 'greet' }] });
  const next = await open(host);
  await next.toolbox.complete();
  await until(next, () => next.servers.get('srv').catalog?.prompts.length);
});

it('ends a list whose last cursor leads back to its first page', async () => {
  const { bay, server, endpoint } = await openHttp();
  endpoint.intercept = (_request, response, message) => {
    if (message?.method !== 'tools/list') return false;
    const result = message.params?.cursor
      ? { tools: [toolNamed('b')], nextCursor: '' }
      : { tools: [toolNamed('a')], nextCursor: '1' };
    sendJson(response, 200, { jsonrpc: '2.0', id: message.id, result });
    return true;
  };
  await bay.servers.start(server);
  expect([namesOf(server.catalog?.tools), server.notices]).toEqual([['a', 'b'], []]);
});

it('gives a reply that came after a flood, just before an exit', async () => {
  const { bay } = await openPlain();
  expect(
    await callText(bay, 'mcp__srv__print', { stream: 'stdout', text: 'row', times: 60_000, exits: true }),
  ).toBe('printed');
});

it('lists a few times for a storm of changes, and ends on the last state', async () => {
  const { bay, server, project } = await openPlain({ notesListings: true });
  const storm = { method: 'notifications/tools/list_changed', times: 200 };
  for (let round = 0; round < 100; round++) await callText(bay, 'mcp__srv__notify', storm);
  await callText(bay, 'mcp__srv__add', { list: 'tools', item: toolNamed('late') });
  await until(bay, () => namesOf(server.tools).includes('late'));
  expect(project.events('srv').filter(({ listed }) => listed).length).toBeLessThan(15);
});

it('refuses one event that passes 64 MB in many lines, before it has all come', async () => {
  const { bay, endpoint } = await openHttp();
  let megabytes = 0;
  endpoint.intercept = async (_request, response, message) => {
    if (message?.method !== 'tools/call') return false;
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    const lines = `data: ${'x'.repeat(1017)}\n`.repeat(1024);
    const closed = once(response, 'close');
    for (; megabytes < 300 && !response.destroyed; megabytes++)
      if (!response.write(lines))
        await Promise.race([new Promise((drained) => response.once('drain', drained)), closed]);
    response.end('\n');
    return true;
  };
  await expect(callText(bay, 'mcp__srv__echo')).rejects.toThrow('larger than the limit of 64 MB');
  expect(megabytes).toBeLessThan(100);
});

it('answers a call after a flood of stray lines and notifications, and reports an exit after all its output', async () => {
  const { bay, server } = await openPlain();
  expect(await callText(bay, 'mcp__srv__print', { stream: 'stdout', text: 'noise', times: 50_000 })).toBe(
    'printed',
  );
  const params = { level: 'info', data: 'chatter' };
  await callText(bay, 'mcp__srv__notify', { method: 'notifications/message', params, times: 20_000 });
  await callText(bay, 'mcp__srv__print', { stream: 'stderr', text: 'Error: the last words' });
  await eventually(() => server.log.text.slice(-100)).toContain('the last words');
  await expect(callText(bay, 'mcp__srv__crash')).rejects.toThrow(
    'It exited with code 3: Error: the last words.',
  );
});

it('decides rightly both while and after it reads 10,000 rules ahead for 3,000 tools', async () => {
  const tools = Array.from({ length: 3000 }, (_, n) => toolNamed(`tool${n}`));
  const { bay, host, server } = await openPlain({ tools });
  await bay.servers.start(server);
  const others = Array.from({ length: 10_000 }, (_, n) => `mcp__srv__*old${n}*`);
  const offered = () => namesOf(bay.toolbox.offered);

  host.userSettings = { ...host.userSettings, disallowedTools: [...others, 'mcp__srv__tool7'] };
  await bay.config.reload();
  expect(bay.policy.readingAhead).toBeDefined();
  expect(offered()).toEqual(namesOf(tools.toSpliced(7, 1)));
  await bay.policy.readingAhead;

  const told = new Promise((resolve) => bay.service.onChange(['permissions'], resolve));
  host.userSettings = { ...host.userSettings, disallowedTools: [...others, 'mcp__srv__tool8'] };
  await Promise.all([bay.config.reload(), told]);
  expect(offered()).toEqual(namesOf(tools.toSpliced(8, 1)));
  await expect(callText(bay, 'mcp__srv__tool8')).rejects.toMatchObject({ kind: 'refused' });
});

describe('a schema that takes exponential time', () => {
  const branch = (name: string) => ({
    type: 'object',
    properties: { op: { const: name }, of: { type: 'array', items: { $ref: '#/$defs/filter' } } },
  });
  const filter = (depth: number): object => ({ of: depth === 0 ? [] : [filter(depth - 1)], op: 'none' });
  const chain = Array.from({ length: 60 }, (_, n) => [
    `n${n + 1}`,
    { anyOf: [n, n].map((to) => ({ $ref: `#/$defs/n${to}` })) },
  ]);

  it.each([
    [
      'a filter tree',
      { $ref: '#/$defs/filter' },
      { filter: { anyOf: ['and', 'or', 'not', 'none'].map(branch) } },
      filter(30),
    ],
    ['a pattern', { pattern: '^(\\w+\\s?)*$' }, {}, `${'word '.repeat(30)}and a full stop.`],
    [
      'a chain of unions',
      { $ref: '#/$defs/n60' },
      { n0: { type: 'string' }, ...Object.fromEntries(chain) },
      1,
    ],
  ])('lets the call go on, under the rules: %s', async (_kind, schema, $defs, value) => {
    const inputSchema = { type: 'object', properties: { value: schema }, $defs };
    const { bay, host } = await openPlain({ tools: [{ name: 'echo', inputSchema }] });
    expect(JSON.parse(await callText(bay, 'mcp__srv__echo', { value, note: null }))).toEqual({
      value,
      note: null,
    });

    host.userSettings = { ...host.userSettings, disallowedTools: ['mcp__srv__echo(note:secret)'] };
    await bay.config.reload();
    await expect(callText(bay, 'mcp__srv__echo', { value, note: 'secret' })).rejects.toMatchObject({
      kind: 'refused',
    });
  });
});

describe('a catalogue that was not verified', () => {
  const taking = (name: string, rest = {}) => ({
    tools: [{ name: 'find', inputSchema: { type: 'object', required: [name] }, ...rest }],
  });

  async function openAfterChange(before: object, after: object) {
    const { bay, server, host } = await openPlain(before);
    await bay.servers.start(server);
    await bay.close();
    stdio(host, 'plain', after);
    return { bay: await open(host), project: host.project };
  }

  it('does not refuse an argument that was renamed', async () => {
    const { bay } = await openAfterChange(taking('query'), taking('q'));
    await expect(
      bay.gate.preview({ name: 'mcp__srv__find', arguments: { q: 1 }, caller: 'user' }),
    ).resolves.toBeDefined();
    expect(await callText(bay, 'mcp__srv__find', { q: 1 })).toBe('{"q":1}');
    await expect(callText(bay, 'mcp__srv__find', { query: 1 })).rejects.toThrow('"q" is required');
  });

  it('does not keep a tool from a model that is now offered to it', async () => {
    const { bay } = await openAfterChange(
      taking('q', { _meta: { ui: { visibility: ['app'] } } }),
      taking('q'),
    );
    expect(await callText(bay, 'mcp__srv__find', { q: 1 }, 'model')).toBe('{"q":1}');
  });

  it.each([
    [{ $top: {} }, { top: {} }, { top: 1 }],
    [{ due: { type: 'string' } }, { due: {} }, { due: null }],
  ])('does not rewrite the arguments by %j', async (before, after, args) => {
    const having = (properties: object) => ({ tools: [{ name: 'find', inputSchema: { properties } }] });
    const { bay } = await openAfterChange(having(before), having(after));
    expect(JSON.parse(await callText(bay, 'mcp__srv__find', args, 'model'))).toEqual(args);
  });

  it('refuses, and sends nothing, once the server has confirmed it', async () => {
    const { bay, project } = await openAfterChange(taking('q'), taking('q'));
    await expect(callText(bay, 'mcp__srv__find')).rejects.toThrow('"q" is required');
    expect([project.starts('srv').length, project.events('srv').filter(({ call }) => call)]).toEqual([2, []]);
  });
});
