import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Fitter, type Draft } from '../../src/core/chat/input-limit';
import { recall, remember } from '../../src/core/chat/memory';
import { said, type Message } from '../../src/core/chat/messages';
import { readPromptArguments } from '../../src/core/chat/prompt-line';
import { Mask } from '../../src/core/secrets/mask';

const turn = (id: string, text: string): Message[] => [
  { role: 'assistant', pieces: [{ type: 'call', id, name: 'read', input: { id } }] },
  { role: 'user', pieces: [{ type: 'result', id, parts: [{ type: 'text', text }] }] },
];

describe('a request', () => {
  /** For a model that counts a token for each character. */
  function fit(maxInputTokens: number, draft: Partial<Draft>) {
    const model = {
      name: 'Small',
      maxInputTokens,
      countTokens: async (text: string) => text.length,
      send: () => expect.unreachable(),
    };
    return new Fitter(model).fit({
      briefing: said('user', 'Briefing'),
      earlier: [],
      current: [],
      tools: [],
      essentialTools: 0,
      ...draft,
    });
  }

  it('stays within the limit, and never parts a call from its result', async () => {
    const sizes = fc.array(fc.nat(9000), { maxLength: 4 });
    await fc.assert(
      fc.asyncProperty(sizes, sizes, async (before, now) => {
        const turns = (list: number[], label: string) =>
          list.map((size, index) => turn(label + index, 'x'.repeat(size)));
        const { messages } = await fit(5000, {
          earlier: turns(before, 'old'),
          current: turns(now, 'new').flat(),
        });
        const pieces = messages.flatMap((message) => message.pieces);
        const ids = (type: string) =>
          pieces.flatMap((piece) => (piece.type === type && 'id' in piece ? piece.id : []));
        const texts = pieces
          .flatMap((piece) => ('parts' in piece ? piece.parts : []))
          .map((part) => ('text' in part ? part.text : ''));
        expect(texts.join('').length).toBeLessThanOrEqual(4500);
        expect(ids('result')).toEqual(ids('call'));
        expect(ids('call').filter((id) => id.startsWith('new'))).toHaveLength(now.length);
      }),
    );
  });

  it('has fewer than 128 tools', async () => {
    const tools = Array.from({ length: 200 }, (_, index) => ({ name: `t${index}`, description: '' }));
    expect((await fit(100_000, { tools })).tools).toEqual(tools.slice(0, 127));
  });

  it('is refused, and not cut, when what the user typed is too long', async () => {
    await expect(fit(1000, { current: [said('user', 'x'.repeat(2000))] })).rejects.toThrow(
      'too long for Small',
    );
  });
});

it('remembers a turn without its secrets, and recalls nothing of another version', () => {
  const mask = new Mask();
  mask.add('hunter2-secret', '${TOKEN}');
  const stored = JSON.parse(JSON.stringify(remember(turn('1', 'It is hunter2-secret'), ['mcp__a__b'], mask)));
  expect(recall(stored)).toEqual({ version: 1, messages: turn('1', 'It is ${TOKEN}'), found: ['mcp__a__b'] });
  expect(recall({ ...stored, version: 2 })).toBeUndefined();
});

it.each([
  ['Hue what is there to see', { city: 'Hue', question: 'what is there to see' }],
  ['question=food "Da Nang"', { city: 'Da Nang', question: 'food' }],
  ['Hue is a=b', { city: 'Hue', question: 'is a=b' }],
  ['', {}],
])("reads a prompt's arguments from %j", (line, args) => {
  expect(readPromptArguments(line, ['city', 'question'])).toEqual(args);
});
