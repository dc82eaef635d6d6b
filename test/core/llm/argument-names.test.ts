import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { modelSchemaOf, schemaTroubles, withRealNames } from '../../../src/core/llm/schema';
import { openGateway } from '../gateway/setting';
import { chat, openRoute, routes } from './routes';
import { permissiveHost, textOf } from './setting';

const string = { type: 'string' };
const object = (properties: object, rest: object = {}) => ({ type: 'object', properties, ...rest });
const inputSchema = object(
  { $top: { type: 'integer' }, 'tags[]': { enum: ['a', 'b', 'a'] }, where: object({ '@id': string }) },
  { required: ['$top', '$top'] },
);
const tools = [{ name: 'list', inputSchema }];

it('offers names and lists that model APIs take, through the gateway and in @mcp', async () => {
  const setting = await openGateway({ srv: { tools } });
  const offered = object(
    {
      top: { type: 'integer', description: 'Stands for "$top".' },
      tags: { enum: ['a', 'b'], description: 'Stands for "tags[]".' },
      where: object({ id: { ...string, description: 'Stands for "@id".' } }),
    },
    { required: ['top'] },
  );
  expect((await (await setting.connect()).tools())[0].inputSchema).toEqual(offered);
  expect((await chat(setting, [])).requests[0].tools[0].inputSchema).toEqual(offered);
  expect(schemaTroubles(inputSchema).join(' ')).toMatch(
    /twice in "enum".*twice in "required".*"\$top" is not/,
  );
});

describe.each(routes)('through %s', (route) => {
  it('the server gets the real names, whichever the model gave', async () => {
    const { call } = await openRoute(route, tools);
    const real = { $top: 5, 'tags[]': 'a', where: { '@id': 'x' } };
    expect(JSON.parse((await call('list', { top: 5, tags: 'a', where: { id: 'x' } })).text)).toEqual(real);
    expect(JSON.parse((await call('list', real)).text)).toEqual(real);
  });

  it('rules, questions and History have the real names', async () => {
    const rules = { disallowedTools: ['mcp__srv__list($top:9)'], askTools: ['mcp__srv__list(tags[]:b)'] };
    const { call, host, bay } = await openRoute(route, tools, permissiveHost(rules));
    expect((await call('list', { top: 9 })).text).toContain('The deny rule "mcp__srv__list($top:9)"');
    expect(bay.history.calls[0].arguments).toEqual({ $top: 9 });
    expect((await call('list', { top: 9, $top: 1 })).text).toContain(
      '"top" stands for "$top". Give only one',
    );
    expect((await call('list', { top: 1, tags: 'b' })).text).toContain('The user refused');
    expect(host.prompts.map((prompt) => prompt.arguments)).toEqual([{ $top: 1, 'tags[]': 'b' }]);
    expect(host.project.calls('srv')).toEqual([]);
  });
});

it("takes no alias from the user, and closes a cut result by its argument's real name", async () => {
  const reply = { content: [{ type: 'text', text: 'word '.repeat(30_000) }] };
  const { bay, tools, set } = await openGateway({ srv: { tools: [{ name: 'list', inputSchema, reply }] } });
  const byHand = bay.gate.call({ name: 'mcp__srv__list', arguments: { top: 9 }, caller: 'user' });
  await expect(byHand).rejects.toThrow('do not fit');
  const model = { caller: 'model' } as const;
  const [, next] = /with (\{.*\})\.\]$/.exec(textOf(await tools.call('list', { top: 9 }, model)))!;
  await set({ disallowedTools: ['mcp__srv__list($top:9)'] });
  expect(textOf(await tools.readResource(next, model))).toContain('The deny rule');
});

it('follows references, lists and branches, and leaves the keys of a free-form map alone', () => {
  const filter = object({
    $or: { type: 'array', items: { $ref: '#/$defs/Filter' } },
    $eq: { type: 'object' },
  });
  const schema = object(
    { $filter: { anyOf: [{ $ref: '#/$defs/Filter' }, string] }, again: { $ref: '#/properties/$filter' } },
    { $defs: { Filter: filter }, dependentRequired: { again: ['$filter'] } },
  );
  expect(modelSchemaOf(schema)).toMatchObject({
    properties: { again: { $ref: '#/properties/filter' } },
    dependentRequired: { again: ['filter'] },
  });
  expect(withRealNames(schema, { filter: { or: [{ eq: { or: 1 } }] }, again: { eq: {} }, eq: 1 })).toEqual({
    $filter: { $or: [{ $eq: { or: 1 } }] },
    again: { $eq: {} },
    eq: 1,
  });
});

it('maps any names there and back', () => {
  const unit = fc.constantFrom('a', '_', '$', '[]', ' ', 'é', '天', '\ud83d', '__proto__', 'x'.repeat(40));
  fc.assert(
    fc.property(fc.uniqueArray(fc.string({ unit, maxLength: 3 })), (names) => {
      const schema = object(Object.fromEntries(names.map((name) => [name, { const: name }])));
      const offered = Object.entries(modelSchemaOf(schema).properties);
      expect(offered.filter(([name]) => !/^[\w.-]{1,64}$/.test(name))).toEqual([]);
      const args = Object.fromEntries(offered.map(([name, property]) => [name, property.const]));
      expect(Object.entries(withRealNames(schema, args))).toEqual(names.map((name) => [name, name]));
    }),
  );
});
