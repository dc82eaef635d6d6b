import { expect, it } from 'vitest';
import { recall, remember } from '../../../src/core/chat/memory';
import { Mask } from '../../../src/core/secrets/mask';

function remembered(secret: string, name: string, input: object) {
  const mask = new Mask();
  mask.add(secret);
  const call = { type: 'call', id: '1', name, input } as const;
  return recall(JSON.parse(JSON.stringify(remember([{ role: 'assistant', pieces: [call] }], [name], mask))));
}

it("keeps a secret in a tool's name out of the chat, under a name that a model accepts", () => {
  const memory = remembered('Zx81kLmQ9a', 'mcp__db__as_Zx81kLmQ9a', {});
  expect(JSON.stringify(memory)).not.toContain('Zx81kLmQ9a');
  expect(memory?.messages[0].pieces).toMatchObject([{ name: 'mcp__db__as_____' }]);
});

it('keeps a name that holds a stock password, and the shape of a long input', () => {
  const name = 'mcp__db__postgres_query';
  const rows = Array.from({ length: 5000 }, (_, id) => ({ id }));
  const memory = remembered('postgres', name, { sql: 'x'.repeat(50_000), rows });
  expect(memory?.found).toEqual([name]);
  expect(memory?.messages[0].pieces).toMatchObject([
    { name, input: { sql: `${'x'.repeat(8000)}… (50000 characters in all)`, rows } },
  ]);
});
