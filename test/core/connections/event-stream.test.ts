import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ReplyReader } from '../../../src/core/connection/http/replies';

const id = '1234567890123456789';
const events = [
  { lines: [': still here'] },
  { lines: ['event: ping', 'data: {"jsonrpc":"2.0","result":{}}'] },
  {
    lines: ['event: message', 'id: 7', 'data: {"jsonrpc":"2.0","method":"note","params":{"text":"é€"}}'],
    message: { jsonrpc: '2.0', method: 'note', params: { text: 'é€' } },
  },
  {
    lines: ['id: 8', 'data: {"jsonrpc":"2.0","id":1,', `data: "result":{"structuredContent":{"id":${id}}}}`],
    message: {
      jsonrpc: '2.0',
      id: 1,
      result: { structuredContent: { id }, _meta: { 'patchbay/longNumbers': ['/structuredContent/id'] } },
    },
  },
  {
    lines: [`data: {"jsonrpc":"2.0","id":2,"result":{"tools":[{"maximum":${id}}]}}`],
    message: { jsonrpc: '2.0', id: 2, result: { tools: [{ maximum: Number(id) }] } },
  },
];

it('reads the same messages and event ids, wherever a stream is cut and however it and its lines end', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.constantFrom(...events), { minLength: 1 }),
      fc.constantFrom('\n', '\r\n', '\r'),
      fc.array(fc.oneof(fc.integer({ min: 1, max: 3 }), fc.integer({ min: 1, max: 200 })), { minLength: 1 }),
      fc.boolean(),
      async (sent, lineEnd, sizes, endsEarly) => {
        const text = sent.map(({ lines }) => [...lines, '', ''].join(lineEnd)).join('');
        const bytes = Buffer.from(endsEarly ? text.trimEnd() : text);
        const body = new ReadableStream({
          start(controller) {
            for (let start = 0, turn = 0; start < bytes.length; turn++)
              controller.enqueue(bytes.subarray(start, (start += sizes[turn % sizes.length]!)));
            controller.close();
          },
        });
        const seen: unknown[] = [];
        const note = (item: unknown) => void seen.push(item);
        const fetch = new ReplyReader(
          'http',
          { backlog: undefined },
          { onMessage: note, onOddity: note, onOverflow: note },
        ).wrap(() =>
          Promise.resolve(new Response(body, { headers: { 'content-type': 'text/event-stream' } })),
        );
        const stubs = await (await fetch('http://127.0.0.1/')).text();
        expect(seen).toEqual(sent.flatMap(({ message }) => message ?? []));
        expect(stubs.match(/^id: .*/gm) ?? []).toEqual(
          sent.flatMap(({ lines }) => lines.filter((line) => line.startsWith('id'))),
        );
      },
    ),
  );
});
