import fc from 'fast-check';
import { expect, it } from 'vitest';
import { CallValues } from '../../../src/core/permissions/call-values';
import { compileCallTest } from '../../../src/core/permissions/condition';
import { Shortlist } from '../../../src/core/permissions/shortlist';

const textOf = (...pieces: string[]) =>
  fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 4 }).map((parts) => parts.join(''));
const pieces = ['drop', 'DROP', 'ｄｒｏｐ', ' ', 'table', '12'];
const rule = fc.record({
  list: fc.constantFrom('deny' as const, 'deny' as const, 'ask' as const, 'allow' as const),
  names: fc.constant('mcp__db__query'),
  condition: fc.record({
    argument: fc.constantFrom('sql', 'sql', 'sql', 'a.b'),
    pattern: textOf(...pieces, '*', '*'),
  }),
});
const value = fc.oneof(textOf(...pieces), fc.array(textOf(...pieces)), fc.constantFrom(12, null, {}));
const args = fc.record({ sql: value, SQL: value, a: fc.record({ b: value }) }, { requiredKeys: [] });

it('leaves out no rule that matches a call', () => {
  fc.assert(
    fc.property(
      fc.array(rule, { minLength: 60, maxLength: 120 }),
      args,
      fc.boolean(),
      (rules, given, isOnMany) => {
        const items = rules.map((each) => ({ rule: each }));
        const call = new CallValues(given, { properties: { sql: {} } }, {} as never);
        const matches = ({ rule: { condition, list } }: (typeof items)[number]) =>
          compileCallTest(condition, list, {} as never, isOnMany)(call);
        expect(new Shortlist(items).for(call).filter(matches)).toEqual(items.filter(matches));
      },
    ),
  );
});
