// A server that never turns a number into a JavaScript value, as one in Go or Python would not. It answers
// `say` with the JSON text in its `result` argument, and notes each call as the line that it received.
// A call with `extra.waits` is answered only after the next `say`.
import { appendFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { createResponder, toolNamed } from './responder.mjs';

const properties = { id: { type: 'integer' }, extra: { type: 'object' } };
const tools = [
  toolNamed('say'),
  { name: 'find', inputSchema: { type: 'object', properties: { id: properties.id }, required: ['id'] } },
  { name: 'update', inputSchema: { type: 'object', properties } },
];
const respond = createResponder({ tools }, () => undefined);
const waiting = [];

for await (const line of createInterface({ input: process.stdin })) {
  const message = JSON.parse(line);
  if (message.method === 'tools/call') appendFileSync(process.argv[2], `${line}\n`);
  const answer = () => respond(message, (reply) => console.log(JSON.stringify(reply)));
  if (message.params?.arguments?.extra?.waits) waiting.push(answer);
  else if (message.params?.name !== 'say') await answer();
  else {
    console.log(`{"jsonrpc":"2.0","id":${message.id},"result":${message.params.arguments.result}}`);
    for (const held of waiting.splice(0)) await held();
  }
}
