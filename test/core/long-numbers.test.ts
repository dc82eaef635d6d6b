import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { plainBlocksOf } from '../../src/core/llm/result-parts';
import { ModelTools } from '../../src/core/llm/tools';
import { open } from '../support/core';
import { TestHost } from '../support/host';
import { listen, PlainEndpoint } from '../support/http-server';
import { linesReceived, verbatim } from '../support/verbatim';

const id = '1234567890123456789';
const structured = `{"id":${id},"idText":"${id}","rows":[{"a/b":0.12345678901234567891,"count":3}]}`;
const result = `{"content":[],"structuredContent":${structured}}`;
const kept = { id, idText: id, rows: [{ 'a/b': '0.12345678901234567891', count: 3 }] };

async function start() {
  const host = new TestHost();
  host.approveAll = true;
  host.userSettings = { allowedTools: ['mcp__db'] };
  host.project.servers({ db: verbatim(host.project) });
  const bay = await open(host);
  const call = (tool: string, args: unknown) =>
    bay.gate.call({ name: `mcp__db__${tool}`, arguments: args, caller: 'model' });
  return { bay, call, received: () => linesReceived(host.project) };
}

describe('a number in the arguments', () => {
  it.each([
    [`{"id":${id}}`, id],
    [`{"extra":{"of":[-${id}]}}`, `-${id}`],
    ['{"extra":{"price":0.12345678901234567891}}', '0.12345678901234567891'],
    ['{"extra":{"size":1e999}}', '1e999'],
    [{ id: Number(id) }, '1234567890123456800 under "id"'],
    [{ id: Number(id + id) }, '1.2345678901234568e+37'],
    [{ extra: { size: Infinity } }, 'Infinity'],
  ])('is refused by name where other digits would arrive: %j', async (args, name) => {
    const { call, received } = await start();
    await expect(call('update', args)).rejects.toMatchObject({
      kind: 'arguments',
      message: expect.stringContaining(name),
    });
    expect(received()).toBe('');
  });

  it('arrives where it keeps its digits', async () => {
    const { call, received } = await start();
    const text = `{"id":1000000000000000000,"extra":{"note":"[${id}]","sum":0.30000000000000004}}`;
    await call('update', text);
    expect(received()).toContain(text);
    await call('update', { id: Number.MAX_SAFE_INTEGER, extra: { atoms: 6.022e23 } });
    expect(received()).toContain('{"id":9007199254740991,"extra":{"atoms":6.022e+23}}');
  });

  it('arrives with its own digits or is refused by them, whatever they are', async () => {
    const { call, received } = await start();
    const numbers = fc.stringMatching(/^-?[1-9][0-9]{10,24}(\.[0-9]{0,8}[1-9])?$/);
    await fc.assert(
      fc.asyncProperty(numbers, fc.string(), async (number, note) => {
        const text = `{"extra":{"note":${JSON.stringify(note)},"n":${number}}}`;
        const refusal = await call('update', text).then(
          () => undefined,
          (error: Error) => error.message,
        );
        if (String(Number(number)) === number) expect(received()).toContain(text);
        else expect(refusal).toContain(number);
      }),
    );
  });
});

describe('a long number in a result', () => {
  it('keeps its digits, in the history too', async () => {
    const { bay, call } = await start();
    const { structuredContent, _meta } = await call('say', { result });
    expect(structuredContent).toEqual(kept);
    expect(_meta).toEqual({
      'patchbay/longNumbers': ['/structuredContent/id', '/structuredContent/rows/0/a~1b'],
    });
    expect(bay.history.calls[0]?.response).toMatchObject({ structuredContent: kept });
  });

  it('reaches a model as the server wrote it, and only once', async () => {
    const { bay } = await start();
    const repeated = `{"content":[{"type":"text","text":${JSON.stringify(structured)}}],"structuredContent":${structured}}`;
    for (const said of [result, repeated]) {
      const given = await new ModelTools(bay.service).call(
        'mcp__db__say',
        { result: said },
        { caller: 'model' },
      );
      expect(plainBlocksOf(given)).toEqual([{ type: 'text', text: structured }]);
    }
  });

  it('does not cost a link its kind', async () => {
    const { call } = await start();
    const link = `{"type":"resource_link","uri":"db://a","name":"a","annotations":{"priority":0.80000000000000004}}`;
    const { content } = await call('say', { result: `{"content":[${link}]}` });
    expect(content).toMatchObject([{ type: 'resource_link', annotations: { priority: 0.8 } }]);
  });

  it.each([
    ['a JSON body', undefined],
    ['events with LF', '\n'],
    ['events with CRLF', '\r\n'],
  ])('keeps its digits over HTTP, in %s', async (_name, lineEnd) => {
    const endpoint = new PlainEndpoint();
    endpoint.intercept = (_request, response, message) => {
      if (message?.method !== 'tools/call') return false;
      const lines = [`{"jsonrpc":"2.0","id":${message.id},`, `"result":${result}}`];
      response.writeHead(200, { 'content-type': lineEnd ? 'text/event-stream' : 'application/json' });
      if (!lineEnd) response.end(lines.join('\n'));
      // Byte by byte, on a stream that stays open.
      else
        for (const byte of [': hi', ...lines.map((line) => `data: ${line}`), '', ''].join(lineEnd))
          response.write(byte);
      return true;
    };
    const server = await listen(endpoint.handle);
    onTestFinished(() => void server.close());
    const host = new TestHost();
    host.approveAll = true;
    host.project.servers({ db: { type: 'http', url: `${server.origin}/mcp` } });
    const bay = await open(host);
    const answer = await bay.gate.call({ name: 'mcp__db__echo', arguments: {}, caller: 'user' });
    expect(answer.structuredContent).toEqual(kept);
  });
});
