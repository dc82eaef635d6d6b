import fc from 'fast-check';
import { expect, it } from 'vitest';
import { schemaFaults } from '../../../src/core/schema/check';
import { callText } from '../../support/core';
import { openTool } from './one-tool';

const allowing = { allowedTools: ['mcp__srv'] };
const counted = { properties: { count: { type: 'number' } }, additionalProperties: { type: 'number' } };

it('checks a call with half a surrogate pair in a key, and those after it', async () => {
  const { bay, project } = await openTool(allowing, { schema: counted });
  const call = (args: object) => callText(bay, 'mcp__srv__tool', args);
  await call({ '\ud83d': 1 });
  await expect(call({ count: 'many' })).rejects.toThrow('count: expected "number"');
  await expect(call({ '\ud83d': 1, count: 'many' })).rejects.toThrow('count: expected "number"');
  expect(project.events('srv').flatMap((event) => event.arguments ?? [])).toEqual([{ '\ud83d': 1 }]);
});

it('finds a fault whatever keys stand beside it', () => {
  const key = fc
    .array(fc.constantFrom('\ud83d', '\ude00', '%', '~', '/', '#', 'a'))
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(fc.dictionary(key, fc.integer()), (others) => {
      expect(schemaFaults(counted, others)).toEqual([]);
      expect(schemaFaults(counted, { ...others, count: 'many' })).toHaveLength(1);
    }),
  );
});

it.each([
  ['a reference that leads nowhere', { $ref: '#/$defs/gone' }],
  ['a reference in a circle', { $ref: '#/properties/odd' }],
  ["a pattern in Python's syntax", { pattern: '(?P<name>a)' }],
])('goes on checking after a call that met %s', (_, odd) => {
  const schema = { properties: { ...counted.properties, odd } };
  expect(schemaFaults(schema, { odd: 'a' })).toEqual([]);
  expect(schemaFaults(schema, { count: 'many' })).toHaveLength(1);
});

it('leaves out a forbidden null of a tool with many required arguments', async () => {
  const required = [...'abcdefghijkl'];
  const properties = { 'a/b c': { type: 'string' }, kept: { type: ['string', 'null'] } };
  const { bay } = await openTool(allowing, { schema: { required, properties } });
  const sent = { ...Object.fromEntries(required.map((name) => [name, 1])), kept: null };
  expect(JSON.parse(await callText(bay, 'mcp__srv__tool', { ...sent, 'a/b c': null }))).toEqual(sent);
});
