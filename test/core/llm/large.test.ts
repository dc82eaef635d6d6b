import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ResultBudget } from '../../../src/core/llm/budget';
import { jsonPiecesOf, mapStrings, wellFormedJson } from '../../../src/core/json-steps';
import { plainBlocksOf } from '../../../src/core/llm/result-parts';
import { atOnce } from '../../../src/core/steps';
import { openGateway } from '../gateway/setting';
import { numbered, openWith, textOf } from './setting';

const rowsOf = (length: number) =>
  Array.from({ length }, (_, id) => ({ id, name: `Row "${id}" 😀`, tags: [] }));
const text = (value: string) => ({ type: 'text' as const, text: value });

it('writes and copies any JSON in steps as it would at once', () => {
  const long = fc.nat(3).map((shift) => 'x'.repeat(shift) + '😀"'.repeat(20_000));
  const value = fc.oneof(fc.jsonValue(), long, fc.constant(rowsOf(700)));
  fc.assert(
    fc.property(fc.dictionary(fc.string(), fc.array(value, { maxLength: 3 }), { maxKeys: 3 }), (data) => {
      expect([...jsonPiecesOf(data)].map(wellFormedJson).join('')).toBe(JSON.stringify(data));
      expect(JSON.stringify(atOnce(mapStrings(data, String)))).toBe(JSON.stringify(data));
    }),
    { numRuns: 40 },
  );
});

it('leaves out large structured content only where the text holds all of it', () => {
  const rows = rowsOf(10_000);
  const added = (texts: string[], structuredContent: object) =>
    plainBlocksOf({ content: texts.map(text), structuredContent }).length - texts.length;
  expect(added([JSON.stringify({ rows }, null, 2)], { rows })).toBe(0);
  expect(
    added(
      rows.map((row) => JSON.stringify(row, null, 2)),
      { result: rows },
    ),
  ).toBe(0);
  expect(added([JSON.stringify({ rows: rows.slice(0, -1) })], { rows })).toBe(1);
  expect(added([JSON.stringify({ rows })], { rows, next: 1 })).toBe(1);
});

it('lets other work run while it cuts a result of 200,000 rows', async () => {
  const budget = new ResultBudget((await openWith()).bay.service);
  const order: string[] = [];
  const result = { content: [], structuredContent: { rows: rowsOf(200_000) } };
  setImmediate(() => order.push('other work'));
  const fitted = await budget.fit(result, () => undefined, 'read');
  expect([...order, 'fitted']).toEqual(['other work', 'fitted']);
  expect(textOf(fitted.result)).toMatch(/^\{"rows":\[\{"id":0,.*Cut here/s);
});

it('lists 5,000 tools whole', async () => {
  const { connect, register } = await openGateway();
  register('big', numbered(5000));
  const { names } = await connect({ toolSearch: 'off' });
  expect(await names()).toEqual(numbered(5000).map((name) => `big_${name}`));
});
