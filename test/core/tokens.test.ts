import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { describe, expect, it } from 'vitest';
import { definitionTokens, estimateTokens } from '../../src/core/catalog/tokens';

const rows = Array.from({ length: 40 }, (_, id) => ({
  id,
  createdAt: 1_700_000_000 + id * 977,
  state: 'open',
}));
const noise = Buffer.concat(rows.map(({ id }) => createHash('sha256').update(String(id)).digest()));

function error(estimate: number, text: string): number {
  return Math.abs(estimate / countTokens(text) - 1);
}

describe('estimateTokens', () => {
  it.each([
    [
      'English',
      'The server did not answer in time. Check that it is running, and then try to connect again.',
    ],
    [
      'Chinese',
      '根据城市名称查询未来三天的天气预报，返回温度、湿度和风力等信息。如果城市不存在，则返回错误。',
    ],
    ['Russian', 'Сервер не ответил вовремя. Проверьте, что он запущен, и попробуйте подключиться ещё раз.'],
    ['code', 'function total(items) {\n  return items.reduce((sum, item) => sum + item.unitPrice, 0);\n}\n'],
    ['compact JSON', JSON.stringify(rows)],
    ['indented JSON', JSON.stringify(rows, null, 2)],
    ['base64', noise.toString('base64')],
    ['hexadecimal', noise.toString('hex')],
  ])('is within a fifth of o200k on %s', (_kind, text) => {
    expect(error(estimateTokens(text), text)).toBeLessThan(0.2);
  });

  it('judges a huge text by all its parts', () => {
    const parts = ['Plain words. '.repeat(30_000), '获取城市天气'.repeat(60_000), '12345,'.repeat(60_000)];
    const sum = parts.reduce((total, part) => total + estimateTokens(part), 0);
    expect(estimateTokens(parts.join('')) / sum).toBeCloseTo(1, 1);
  });

  it.each(['a', 'A', '7', '-', ' ', '\n'])('does not take a long run of %j for one token', (character) => {
    expect(estimateTokens(character.repeat(10_000))).toBeGreaterThan(100);
  });

  it('gives a whole number that is zero for the empty text alone', () => {
    fc.assert(
      fc.property(fc.oneof(fc.string(), fc.string({ unit: 'binary' })), (text) => {
        const tokens = estimateTokens(text);
        expect(Number.isInteger(tokens)).toBe(true);
        expect(tokens > 0).toBe(text !== '');
        expect(tokens).toBeLessThanOrEqual(2 * text.length);
      }),
    );
  });
});

describe('definitionTokens', () => {
  const inputSchema = {
    type: 'object',
    properties: { city: { type: 'string' }, days: { type: 'integer', minimum: 1, default: 3 } },
    required: ['city'],
  };

  it.each(['Get the weather forecast for a city.', '获取指定城市未来几天的天气预报', undefined])(
    'is within 15 percent of o200k with the description %s',
    (description) => {
      const tool = { name: 'get_forecast', description, inputSchema };
      expect(error(definitionTokens(tool), JSON.stringify(tool))).toBeLessThan(0.15);
    },
  );

  it('counts only what a model is sent', () => {
    const tool = { name: 'get_forecast', inputSchema };
    const listed = { ...tool, server: 'weather', fullName: 'mcp__weather__get_forecast' };
    expect(definitionTokens(listed)).toBe(definitionTokens(tool));
  });
});
