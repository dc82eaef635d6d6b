import { expect, it } from 'vitest';
import { recall, remember } from '../../../src/core/chat/memory';
import { openGateway } from '../gateway/setting';
import { chat } from './routes';

it('gives a model back the parts that it streamed, in their order and within the turn only', async () => {
  const setting = await openGateway({ srv: { tools: [{ name: 'a' }] } });
  const opaque = (signature: string) => ({ type: 'opaque', original: { signature }, text: 'Hmm.' });
  const text = (words: string) => ({ type: 'text', text: words });
  const call = (id: string) => ({ type: 'call', id, name: 'mcp__srv__a', input: {} });
  const { requests, current } = await chat(setting, [
    [opaque('one'), text('Let me '), text('see.'), call('1'), opaque('two'), call('2')],
    [opaque('three')],
  ]);
  expect(requests[1].messages.at(-2)).toEqual({
    role: 'assistant',
    pieces: [opaque('one'), text('Let me see.'), call('1'), opaque('two'), call('2')],
  });
  const { messages } = recall(JSON.parse(JSON.stringify(remember(current, [], setting.bay.mask))))!;
  expect(messages.map(({ pieces }) => pieces.map(({ type }) => type))).toEqual([
    ['text'],
    ['text', 'call', 'call'],
    ['result', 'result'],
  ]);
});
