import fc from 'fast-check';
import { expect, it } from 'vitest';
import { hasSearchData, readTools } from '../../../bench/search-data';
import { modelSchemaOf, schemaTroubles } from '../../../src/core/llm/schema';

const string = { type: 'string' };
const number = { type: 'number' };
const object = (properties: object, rest: object = {}) => ({ type: 'object', properties, ...rest });

it('leaves a sound schema as it is, even where its data looks like keywords', () => {
  const schema = object(
    {
      type: { anyOf: [string, { type: 'null' }], default: { type: 'array' } },
      required: { $ref: '#/$defs/Node' },
    },
    { required: ['type'], $defs: { Node: object({ next: { $ref: '#/$defs/Node' } }) } },
  );
  expect(modelSchemaOf(schema)).toEqual(schema);
  expect(schemaTroubles(schema)).toEqual([]);
});

it.each([
  ['nothing', {}, object({})],
  [
    'oneOf',
    {
      oneOf: [
        object({ kind: { const: 'a' }, id: number }, { required: ['kind', 'id'] }),
        object({ kind: { const: 'b' }, url: string }, { required: ['kind', 'url'] }),
      ],
    },
    object(
      { kind: { anyOf: [{ const: 'a' }, { const: 'b' }] }, id: number, url: string },
      { required: ['kind'], description: 'Give id, or url.' },
    ),
  ],
  [
    'anyOf that only requires',
    object(
      { a: string, b: string },
      { anyOf: [{ required: ['a'] }, { required: ['b'] }], not: { required: ['a', 'b'] } },
    ),
    object({ a: string, b: string }, { description: 'Give a, or b.' }),
  ],
  [
    'allOf and a reference',
    {
      allOf: [{ $ref: '#/$defs/A' }, object({ a: { minLength: 1 } }, { required: ['a'] })],
      $defs: { A: object({ a: string }) },
    },
    object({ a: { ...string, minLength: 1 } }, { required: ['a'], $defs: { A: object({ a: string }) } }),
  ],
  [
    'a reference into a branch',
    { anyOf: [object({ a: string }), object({ b: { $ref: '#/anyOf/0/properties/a' } })] },
    object({ a: string, b: string }),
  ],
  ['a reference to itself', { allOf: [{ $ref: '#' }, { $ref: '#' }] }, object({})],
])('makes a plain object of a root with %s', (_name, schema, expected) => {
  expect(modelSchemaOf(schema)).toEqual(expected);
  expect(schemaTroubles(schema)).not.toEqual([]);
});

it.each([
  [{ type: 'array' }, { type: 'array', items: {} }],
  [{ anyOf: [{ type: ['array', 'null'] }] }, { anyOf: [{ type: ['array', 'null'], items: {} }] }],
  [
    { type: 'array', items: [string, number] },
    { type: 'array', items: { anyOf: [string, number] } },
  ],
  [
    { type: 'array', prefixItems: [number, number] },
    { type: 'array', items: number },
  ],
  [{ type: 'int', description: 'A count.' }, { description: 'A count.' }],
  [{ ...string, required: true, description: null }, string],
  [{ minimum: 0, exclusiveMinimum: true }, { minimum: 0 }],
  [{ ...string, pattern: '^\\p{L}+$' }, string],
  [{ ...string, pattern: '^(?P<year>\\d+)$' }, string],
  [{ type: ['string', 'null', 'string'] }, { type: ['string', 'null'] }],
  [{ enum: [1, '1', 1, { a: 1, b: 2 }, { b: 2, a: 1 }] }, { enum: [1, '1', { a: 1, b: 2 }] }],
  [{ ...string, maxLength: -1, multipleOf: 0, uniqueItems: 'yes', $id: '#/properties/x' }, string],
  [{ $ref: '#/$defs/Missing' }, {}],
  [{ type: 'object', required: ['a'] }, object({ a: {} }, { required: ['a'] })],
  ['string', {}],
])('rewrites the property %j, and says where it is', (property, expected) => {
  const schema = object({ x: property });
  const before = structuredClone(schema);
  expect(modelSchemaOf(schema)).toEqual(object({ x: expected }));
  expect(schemaTroubles(schema)[0]).toMatch(/^properties\.x\b/);
  expect(schema).toEqual(before);
});

it('gives a plain object for any heap of keywords', () => {
  const keyword = fc.constantFrom(
    ...'type properties items prefixItems required anyOf allOf oneOf $ref $defs pattern then toString'.split(
      ' ',
    ),
  );
  const leaf = fc.constantFrom('array', 'object', '#', '#/anyOf/0', '#/items/0', '#/%', true, null, 1);
  const { schema } = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 4 }, leaf, fc.array(tie('value'), { maxLength: 3 }), tie('schema')),
    schema: fc.dictionary(keyword, tie('value'), { maxKeys: 4 }),
  }));
  fc.assert(
    fc.property(schema, (given) => {
      const rewritten = modelSchemaOf(given);
      expect(rewritten).toMatchObject({ type: 'object', properties: {} });
      expect(Object.keys(rewritten).filter((key) => /Of$|^\$ref$/.test(key))).toEqual([]);
    }),
    { seed: 6, numRuns: 3000 },
  );
});

it('leaves nothing to refuse in the LiveMCPBench schemas, and keeps their parameters', async (context) => {
  context.skip(!hasSearchData, 'The LiveMCPBench data is not beside this checkout.');
  const tools = readTools('livemcpbench');
  expect(tools).toHaveLength(527);
  for (const { fullName, inputSchema } of tools) {
    const rewritten = modelSchemaOf(inputSchema);
    expect(schemaTroubles(rewritten), fullName).toEqual([]);
    expect(Object.keys(rewritten.properties), fullName).toEqual(
      expect.arrayContaining(Object.keys(inputSchema.properties ?? {})),
    );
  }
  const troubled = tools.filter(({ inputSchema }) => schemaTroubles(inputSchema).length > 0);
  await context.annotate(`${troubled.length} of ${tools.length} needed rewriting.`);
});
