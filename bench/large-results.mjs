// A stdio server that builds each large result once, so that a call's time is the client's and not its own.
import { createInterface } from 'node:readline';
import { createResponder } from '../test/servers/responder.mjs';

const respond = createResponder({}, () => {});
const results = new Map();

createInterface({ input: process.stdin }).on('line', (line) => {
  const request = JSON.parse(line);
  const bytes = request.params?.arguments?.bytes;
  if (bytes === undefined) return respond(request, (reply) => console.log(JSON.stringify(reply)));
  if (!results.has(bytes))
    results.set(bytes, Buffer.from(JSON.stringify({ content: [{ type: 'text', text: 'x'.repeat(bytes) }] })));
  for (const part of [`{"jsonrpc":"2.0","id":${request.id},"result":`, results.get(bytes), '}\n'])
    process.stdout.write(part);
});
