import fc from 'fast-check';
import { expect, it } from 'vitest';
import { PatternIndex } from '../../../src/core/permissions/pattern-index';
import { matchesWildcard } from '../../../src/core/permissions/wildcard';

const textOf = (...pieces: string[]) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 5 }).map((parts) => `mcp__${parts.join('')}`);
const pieces = ['db', '__', 'get', '_', 'file', 'é'];

function indexOf<Item>(items: Item[], patternsOf: (item: Item) => string[]) {
  const index = new PatternIndex<Item>();
  for (const item of items) index.add(item, patternsOf(item));
  return index;
}

it('finds each pattern that a name fits, in order', () => {
  const patterns = fc.array(fc.array(textOf(...pieces, '*', '*'), { minLength: 1, maxLength: 2 }), {
    minLength: 17,
    maxLength: 80,
  });
  fc.assert(
    fc.property(patterns, textOf(...pieces), (items, name) => {
      const fits = (item: string[]) => item.some((pattern) => matchesWildcard(pattern, name));
      const found = indexOf(items, (item) => item).candidates([name]);
      expect(found.filter(fits)).toEqual(items.filter(fits));
    }),
  );
});

it('leaves few of 10,000 patterns to be tried', () => {
  const patterns = Array.from({ length: 10_000 }, (_, n) => `mcp__db__${n % 2 ? `old${n}` : `*old${n}*`}`);
  const found = indexOf(patterns, (pattern) => [pattern]).candidates(['mcp__db__get_old42_file']);
  expect(found).toEqual(expect.arrayContaining(['mcp__db__*old4*', 'mcp__db__*old42*']));
  expect(found.length).toBeLessThan(50);
});
