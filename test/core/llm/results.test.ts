import type { CallToolResult } from '@modelcontextprotocol/client';
import { describe, expect, it } from 'vitest';
import { estimateTokens } from '../../../src/core/catalog/tokens';
import { partsOf } from '../../../src/core/llm/result-parts';
import { png } from '../../support/images';
import { openWith, permissiveHost, textOf } from './setting';

const model = { caller: 'model' } as const;
const text = (value: string) => ({ type: 'text' as const, text: value });
const base64 = (value: string) => Buffer.from(value).toString('base64');
const image = { type: 'image' as const, mimeType: 'image/png', data: png() };
const imagePart = { type: 'data', mimeType: 'image/png', data: Buffer.from(png(), 'base64') };

describe('the parts of a result', () => {
  it('are text and images, with words for what a model cannot take', () => {
    const parts = partsOf({
      content: [
        text('hello'),
        image,
        { type: 'audio', mimeType: 'audio/wav', data: base64('wave') },
        { ...image, data: image.data.slice(0, 40).padEnd(6_000_000, 'A') },
        { type: 'resource', resource: { uri: 'a://1', text: 'one' } },
        {
          type: 'resource',
          resource: { uri: 'a://2', mimeType: 'text/csv; charset=utf-8', blob: base64('é') },
        },
        { type: 'resource', resource: { uri: 'a://3', mimeType: 'image/png', blob: image.data } },
        { type: 'resource_link', uri: 'a://4', name: 'Four' },
      ],
    });
    expect(parts).toEqual([
      text('hello'),
      imagePart,
      text('[audio/wav content of 4 bytes is left out: a model cannot read it.]'),
      text('[image/png content of 4,500,000 bytes is left out: it is too large.]'),
      text('Resource a://1:\none'),
      text('Resource a://2:\né'),
      text('Resource a://3:'),
      imagePart,
      text('Link to a resource, which patchbay_readResource can read: {"uri":"a://4","name":"Four"}'),
    ]);
  });

  it.each([
    ['as JSON in another order', [text('{\n "b": 2, "a": 1\n}')], { a: 1, b: 2 }],
    ['as a wrapped string', [text('hi')], { result: 'hi' }],
    ['as a wrapped list', [text('{"a":1}'), text('2')], { result: [{ a: 1 }, 2] }],
    ['as wrapped blocks', [image], { content: [image] }],
  ])('leave out structured content that is there %s', (_name, content, structuredContent) => {
    expect(partsOf({ content, structuredContent })).toEqual(partsOf({ content }));
  });

  it('hold structured content that the text lacks', () => {
    const parts = partsOf({ content: [text('Done.')], structuredContent: { id: 7 } });
    expect(parts).toEqual([text('Done.'), text('{"id":7}')]);
  });

  it('are never empty', () => {
    expect(partsOf({ content: [text('')] })).toEqual([text('The tool gave no output.')]);
  });
});

describe('a result over budget', () => {
  const long = Array.from({ length: 1000 }, (_, line) => `Line ${line} of the log.`).join('\n');
  const nextOf = (result: CallToolResult) =>
    JSON.parse(/patchbay_readResource with (\{.*\})\.\]$/.exec(textOf(result))?.[1] ?? 'null');

  async function replying(reply: unknown, host = permissiveHost({ maxResultTokens: 500 })) {
    const setting = await openWith({}, host);
    const server = setting.register('logs', { read: { handler: () => reply } });
    return { ...setting, server, call: (args = {}) => setting.tools.call('read', args, model) };
  }

  it.each([
    ['lines', long],
    ['emoji', '😀'.repeat(3001)],
    ['one character', ' '.repeat(20_000)],
  ])('of %s can be read to its end, each page within budget', async (_name, whole) => {
    const { tools, call } = await replying(whole);
    const pages = [await call()];
    while (nextOf(pages.at(-1)!)) pages.push(await tools.readResource(nextOf(pages.at(-1)!), model));
    const texts = pages.map(({ content }) => textOf({ content: content.slice(0, 1) }));
    expect(pages.length).toBeGreaterThan(2);
    expect(texts.join('')).toBe(whole);
    expect(texts.filter((page) => /\p{Surrogate}/u.test(page))).toEqual([]);
    expect(Math.max(...pages.map((page) => estimateTokens(textOf(page))))).toBeLessThanOrEqual(500);
  });

  it.each([
    [undefined, undefined, 25_000],
    [undefined, 'lots', 25_000],
    [undefined, '2000', 2000],
    [1000, '2000', 1000],
  ])(
    'with the setting %s and the variable %s is cut near %i tokens',
    async (maxResultTokens, variable, budget) => {
      const host = permissiveHost({ maxResultTokens });
      host.env.MAX_MCP_OUTPUT_TOKENS = variable;
      const { call } = await replying(long.repeat(10), host);
      const share = estimateTokens(textOf(await call())) / budget;
      expect(share).toBeGreaterThan(0.85);
      expect(share).toBeLessThanOrEqual(1);
    },
  );

  it('keeps its images and its error mark, and counts structured content', async () => {
    const { call } = await replying({ isError: true, content: [image], structuredContent: { long } });
    const result = await call();
    expect(result).toEqual({ isError: true, content: [image, expect.anything(), expect.anything()] });
    expect(textOf(result)).toContain('{"long":"Line 0');
  });

  it.each(['mcp__logs', 'mcp__logs__read', 'mcp__logs__read(file:secret)'])(
    'is closed by a later deny of %s',
    async (rule) => {
      const { tools, call, set } = await replying(long);
      const next = nextOf(await call({ file: 'secret' }));
      await set({ disallowedTools: [rule] });
      expect(textOf(await tools.readResource(next, model))).toContain(`The deny rule "${rule}"`);
    },
  );

  it('is closed when its server goes', async () => {
    const { tools, call, server } = await replying(long);
    const next = nextOf(await call());
    server.dispose();
    expect(textOf(await tools.readResource(next, model))).toBe('logs: It has been removed.');
  });

  it('of a resource is closed by a later deny of its server', async () => {
    const resources = [{ uri: 'log://1', name: 'log', text: long }];
    const { tools, set } = await openWith({ logs: { resources } }, permissiveHost({ maxResultTokens: 500 }));
    const next = nextOf(await tools.readResource({ server: 'logs', uri: 'log://1' }, model));
    expect(textOf(await tools.readResource(next, model))).toMatch(/^Line \d+/);
    await set({ disallowedTools: ['mcp__logs'] });
    expect(textOf(await tools.readResource(next, model))).toContain('Reading from logs is denied.');
  });

  it.each([
    ['twenty more', long, 20],
    ['one that fills the memory', 'word '.repeat(4_000_000), 1],
  ])('is forgotten after %s', async (_name, whole, later) => {
    const { tools, call } = await replying(whole);
    const nexts = [];
    for (let made = 0; made <= later; made++) nexts.push(nextOf(await call()));
    expect(textOf(await tools.readResource(nexts[0], model))).toContain('Nothing is kept');
    expect((await tools.readResource(nexts[1], model)).isError).toBeUndefined();
  });
});
