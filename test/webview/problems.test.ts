import { expect, test } from 'vitest';
import { problemsOf } from '../../src/webview/arguments/problems';

const messagesFor = (schema: unknown, value: unknown) =>
  problemsOf({ properties: { x: schema } }, { x: value }).map(
    ({ path, message }) => `${path.join('.')}: ${message}`,
  );

test.each([
  [{ minimum: 1.5 }, 1, 'x: Must be at least 1.5.'],
  [{ exclusiveMinimum: -1 }, -1, 'x: Must be more than -1.'],
  [{ exclusiveMaximum: 3 }, 3, 'x: Must be less than 3.'],
  [{ minLength: 1 }, '', 'x: Must have at least 1 character.'],
  [{ maxItems: 2 }, [1, 2, 3], 'x: Must have at most 2 items.'],
  [{ enum: ['a', 'b'] }, 'c', 'x: Must be one of ["a","b"].'],
  [{ required: ['say "hi"'] }, {}, 'x.say "hi": A value is required.'],
  [
    { anyOf: [{ type: 'string' }, { type: 'array' }, { type: 'null' }] },
    1,
    'x: Must be a string or an array.',
  ],
  [{ anyOf: [{ type: 'null' }, { items: { type: 'string' } }] }, [1], 'x.0: Must be a string.'],
  [
    { anyOf: [{ additionalProperties: false }, { type: 'null' }] },
    { y: 1 },
    'x.y: The tool does not take this.',
  ],
  [{ anyOf: [{ const: 1 }, { const: 2 }] }, 3, 'x: Is not one of the values that the tool takes.'],
  [{ oneOf: [{ type: 'number' }, { minimum: 0 }] }, 3, 'x: Is not one of the values that the tool takes.'],
  [{ anyOf: [false, { type: 'string' }] }, 3, 'x: Must be a string.'],
])('%j against %j reads as one plain sentence', (schema, value, message) => {
  expect(messagesFor(schema, value)).toEqual([message]);
});

test.each([
  ['a format', { anyOf: [{ type: 'string', format: 'date-time' }, { type: 'null' }] }],
  ['a pattern that JavaScript cannot read', { pattern: '(?P<name>a)' }],
  ['a reference that leads nowhere', { $ref: '#/missing' }],
])('%s is left to the server', (_name, schema) => {
  expect(messagesFor(schema, 'today')).toEqual([]);
});
