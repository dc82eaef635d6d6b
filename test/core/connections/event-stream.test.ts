import fc from 'fast-check';
import { expect, it } from 'vitest';
import { exactEvents } from '../../../src/core/connection/http/long-numbers';

const id = '1234567890123456789';
const events = [
  [': still here'],
  ['event: message', 'id: 7', 'data: {"jsonrpc":"2.0","method":"note","params":{"text":"é€"}}'],
  ['id: 8', 'data: {"jsonrpc":"2.0","id":1,', `data: "result":{"structuredContent":{"id":${id}}}}`],
  [`data: {"jsonrpc":"2.0","id":2,"result":{"tools":[{"maximum":${id}}]}}`],
];
const kept = {
  jsonrpc: '2.0',
  id: 1,
  result: { structuredContent: { id }, _meta: { 'patchbay/longNumbers': ['/structuredContent/id'] } },
};

it('changes only the results of tools, wherever a stream is cut and however its lines end', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.constantFrom(...events), { minLength: 1 }),
      fc.constantFrom('\n', '\r\n', '\r'),
      fc.array(fc.oneof(fc.integer({ min: 1, max: 3 }), fc.integer({ min: 1, max: 200 })), { minLength: 1 }),
      async (sent, lineEnd, sizes) => {
        const bytes = Buffer.from(sent.map((lines) => [...lines, '', ''].join(lineEnd)).join(''));
        const body = new ReadableStream({
          start(controller) {
            for (let start = 0, turn = 0; start < bytes.length; turn++)
              controller.enqueue(bytes.subarray(start, (start += sizes[turn % sizes.length]!)));
            controller.close();
          },
        });
        const response = new Response(body.pipeThrough(exactEvents(() => undefined)));
        const text = (await response.text()).replace(/\r\n?/g, '\n');
        expect(text.trim().split(/\n{2,}/)).toEqual(
          sent.map((lines) =>
            lines === events[2] ? `id: 8\ndata: ${JSON.stringify(kept)}` : lines.join('\n'),
          ),
        );
      },
    ),
  );
});
