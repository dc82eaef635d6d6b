import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { expect, it, onTestFinished } from 'vitest';
import { TestHost } from '../../support/host';
import { openGateway } from './gateway-setting';
import { textOf } from './setting';

/** A client that gives one reply to every elicitation, behind a host that refuses when the client leaves it open. */
async function callAndReply(reply: object, args: object) {
  const host = new TestHost();
  host.approveAll = true;
  host.user.confirmCall = (prompt, { place, signal }) =>
    new Promise((resolve) => {
      const offer = (label: string, take: () => void) => ({ label, take: async () => take() });
      void place!({
        title: 'Run [a](command:x) on db?',
        text: { detail: 'Why', quote: JSON.stringify(prompt.arguments) },
        review: offer('Review', () => taken.push('Review')),
        answers: [offer('Refuse', () => taken.push('Refuse')), offer('Allow Once', () => resolve('once'))],
        signal,
      }).then(() => resolve('refuse'));
    });
  const taken: string[] = [];
  const { address } = await openGateway({ db: { tools: [{ name: 'write' }] } }, host);
  const client = new Client({ name: 'test', version: '1' }, { capabilities: { elicitation: { form: {} } } });
  let asked;
  client.setRequestHandler('elicitation/create', ({ params }) => ((asked = params), reply as never));
  onTestFinished(() => client.close());
  const requestInit = { headers: address.headers };
  await client.connect(new StreamableHTTPClientTransport(new URL(address.url), { requestInit }));
  const text = textOf(await client.callTool({ name: 'db_write', arguments: args as never }));
  return { text, taken, message: asked.message, choices: asked.requestedSchema.properties.answer.enum };
}

const answer = (label: string) => ({ action: 'accept', content: { answer: label } });

it('asks a client with a first choice that grants nothing, and keeps links from working', async () => {
  const { text, message, choices } = await callAndReply(answer('Allow Once'), { n: 1 });
  expect(text).toBe('{"n":1}');
  expect(choices).toEqual(['Review', 'Refuse', 'Allow Once']);
  expect(message).toBe('Run \\[a\\]\\(command:x) on db?\n\nWhy\n\n```\n{"n":1}\n```');
});

it.each([
  [{ action: 'decline' }, ['Refuse']],
  [{ action: 'cancel' }, []],
  [answer('Review'), ['Review']],
  [answer('Anything else'), []],
])('runs nothing on the reply %j', async (reply, taken) => {
  expect(await callAndReply(reply, {})).toMatchObject({ text: expect.stringContaining('refused'), taken });
});

it('takes no grant for arguments that it could not show as text', async () => {
  const { text, message, choices } = await callAndReply(answer('Allow Once'), { note: '[ok](command:x)' });
  expect([choices, message.includes('ok')]).toEqual([['Review', 'Refuse'], false]);
  expect(text).toContain('refused');
});
