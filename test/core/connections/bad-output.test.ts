import { describe, expect, it } from 'vitest';
import type { Core } from '../../../src/core/service/core';
import { callText, until } from '../../support/core';
import { eventually, namesOf, openHttp, openPlain, toolNamed } from './setting';

const megabyte = 1024 * 1024;
const reply = (bay: Core, result: unknown) =>
  bay.gate.call({ name: 'mcp__srv__reply', arguments: { result }, caller: 'user' });

describe('text on stdout', () => {
  it.each([
    ['a line', 'Listening on stdio\n', 'Listening on stdio'],
    ['a banner without a line break', '\u001b[32mReady {v2}\u001b[0m', 'Ready {v2}'],
    ['a line of JSON that is no message', '{"level":30,"msg":"up"}\n', '{"level":30,"msg":"up"}'],
  ])('is quoted, and the server works: %s', async (_kind, stdout, quote) => {
    const { bay, server, project } = await openPlain({ stdout });
    expect(await callText(bay, 'mcp__srv__echo')).toBe('{}');
    expect(server.notices).toEqual([expect.stringContaining(`It printed "${quote}" to stdout`)]);
    expect(project.starts('srv')).toHaveLength(1);
  });

  it('gives only a few notices, however much of it comes', async () => {
    const { bay, server } = await openPlain();
    for (let line = 0; line < 20; line++)
      await callText(bay, 'mcp__srv__print', { stream: 'stdout', text: `Line ${line}` });
    expect(server.notices).toHaveLength(5);
    expect(server.log.text).toContain('[stdout] Line 19');
  });
});

describe.each([
  ['stdio', openPlain],
  ['HTTP', openHttp],
])('over %s', (_way, openServer) => {
  it('a sloppy tool is mended, and a malformed one is named and left out', async () => {
    const { bay, server } = await openServer({
      tools: [
        { name: 'empty', inputSchema: {} },
        { name: 'absent' },
        { ...toolNamed('nulls'), description: null, annotations: { title: null }, outputSchema: null },
        { ...toolNamed('list'), outputSchema: { type: 'array' } },
        { name: 'broken', inputSchema: 'none' },
        { description: 'It has no name.' },
        toolNamed('echo'),
      ],
      prompts: [{ name: 'kept', description: null }, { name: 7 }],
    });
    expect(await callText(bay, 'mcp__srv__list')).toBe('{}');
    expect(namesOf(server.tools)).toEqual(['empty', 'absent', 'nulls', 'list', 'echo']);
    expect(namesOf(server.catalog?.prompts)).toEqual(['kept']);
    expect(server.notices).toContainEqual(expect.stringContaining('"broken" is malformed'));
  });

  it('content of an unknown kind becomes text, beside the rest', async () => {
    const { bay } = await openServer();
    const content = [
      { type: 'video', url: 'a.mp4' },
      { type: 'text', text: 'Done', annotations: null },
    ];
    expect((await reply(bay, { content, isError: null })).content).toEqual([
      { type: 'text', text: 'Content of an unknown kind: {"type":"video","url":"a.mp4"}' },
      { type: 'text', text: 'Done' },
    ]);
  });

  it.each([
    [null, 'null'],
    [7, '7'],
  ])('the result %j fails its call, and no other', async (result, shown) => {
    const { bay, server } = await openServer();
    await expect(reply(bay, result)).rejects.toThrow(
      `srv: Its reply is malformed: its result is ${shown}, and`,
    );
    expect(server.status).toBe('connected');
  });

  it('a tool whose outputSchema cannot be compiled still runs', async () => {
    const outputSchema = { type: 'object', properties: { a: { $ref: '#/nowhere' } } };
    const { bay } = await openServer({ tools: [{ ...toolNamed('reply'), outputSchema }] });
    expect(await reply(bay, { content: [], structuredContent: { a: 1 } })).toEqual({
      content: [],
      structuredContent: { a: 1 },
    });
  });

  it('a result that does not fit its outputSchema is still given, since the tool has run', async () => {
    const outputSchema = { type: 'object', required: ['id'] };
    const { bay } = await openServer({ tools: [{ ...toolNamed('reply'), outputSchema }] });
    const content = [{ type: 'text', text: 'Created.' }];
    expect(await reply(bay, { content, structuredContent: {} })).toEqual({ content, structuredContent: {} });
    expect(await reply(bay, { content })).toEqual({ content });
  });
});

describe.each([
  ['stdio', () => openPlain()],
  ['stdio, with the id last', () => openPlain({ idLast: true })],
  ['an event stream', () => openHttp()],
  ['a JSON body', () => openHttp({ json: true })],
])('a large message on %s', (_way, openServer) => {
  it('works up to 64 MB, and past that fails only its own call', async () => {
    const { bay, server } = await openServer();
    const bytes = 64 * megabyte - 200;
    expect((await callText(bay, 'mcp__srv__big', { bytes })).length).toBe(bytes);
    await expect(callText(bay, 'mcp__srv__big', { bytes: 65 * megabyte })).rejects.toThrow(
      'srv: The server sent a message larger than the limit of 64 MB. Ask it for less at a time.',
    );
    await until(bay, () => server.status === 'connected');
    expect(await callText(bay, 'mcp__srv__echo')).toBe('{}');
  });
});

it('keeps the newest part of a flood on stderr', async () => {
  const { bay, server } = await openPlain();
  await callText(bay, 'mcp__srv__print', { stream: 'stderr', text: 'x'.repeat(200), times: 10_000 });
  await callText(bay, 'mcp__srv__print', { stream: 'stderr', text: 'the last line' });
  await eventually(() => server.log.text.slice(-100)).toContain('the last line');
  expect(server.log.text.length).toBeLessThanOrEqual(500_000);
});
