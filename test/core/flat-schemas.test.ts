import { Validator } from '@cfworker/json-schema';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { plainlyFits } from '../../src/core/schema/flat';

const name = fc.constantFrom('a', 'b', 'constructor');
const property = fc.record(
  {
    type: fc.constantFrom('string', 'number', 'integer', 'object'),
    minimum: fc.constant(2),
  },
  { requiredKeys: ['type'] },
);
const schema = fc.record(
  {
    type: fc.constant('object'),
    properties: fc.dictionary(name, property),
    required: fc.uniqueArray(name, { maxLength: 1 }),
    additionalProperties: fc.boolean(),
    maxProperties: fc.constant(0),
  },
  { requiredKeys: ['type', 'properties'] },
);

it('never passes what the validator would refuse', () => {
  let passed = 0;
  fc.assert(
    fc.property(
      schema,
      fc.dictionary(name, fc.constantFrom('x', 1, 1.5, true, null, {}), { maxKeys: 1 }),
      (given, value) => {
        if (!plainlyFits(given, value)) return;
        passed += Object.keys(value).length;
        const own = Object.assign(Object.create(null), value);
        expect(new Validator(structuredClone(given) as object).validate(own).errors).toEqual([]);
      },
    ),
    { numRuns: 10_000 },
  );
  expect(passed).toBeGreaterThan(5);
});
