import MarkdownIt from 'markdown-it';
import { expect, it } from 'vitest';
import { reviewServer } from '../../../src/core/review/check-server';
import { numbered, openWith, permissiveHost } from './setting';

it('reports each kind of trouble under its heading', async () => {
  const { bay, register } = await openWith();
  const description = 'Does something.';
  const properties = {
    tags: { type: 'array' },
    colour: { anyOf: [{ $ref: '#/$defs/Colour' }, { type: 'null' }] },
  };
  register('notes', {
    bare: {},
    tag: { description, parameters: { properties, $defs: { Colour: { description } } } },
    ['x'.repeat(60)]: { description },
    'a.b': { description: 'word '.repeat(500) },
  });
  const sections = reviewServer(bay.servers.get('notes')).split('\n## ');
  const under = (heading: string) => sections.find((section) => section.startsWith(heading));
  expect(under('Schemas')).toContain('- `tag`: `properties.tags is an array without "items".`');
  expect(under('Names that are too long')).toContain('its full name has 72 characters');
  expect(under('Names that clients change')).toContain('- `a.b`: it becomes `mcp__notes__a_b`');
  expect(under('Tools without')).toMatch(/\n\n- `bare`\n$/);
  expect(under('Parameters without')).toMatch(/\n\n- `tag`: `tags`\n$/);
  expect(under('The most costly')).toMatch(/\n\n- `a\.b`: about 5\d\d tokens/);
});

it('stays short for a server with thousands of faulty tools', async () => {
  const { bay, register } = await openWith();
  register('huge', numbered(5000));
  expect(reviewServer(bay.servers.get('huge'))).toContain('- `tool_49`\n- and 4950 more');
});

it('says why a server has nothing to check', async () => {
  const host = permissiveHost();
  host.approveAll = false;
  const { bay } = await openWith({ pending: {} }, host);
  expect(reviewServer(bay.servers.get('pending'))).toContain('not approved yet');
});

it.each([
  '<img src=x> [a](command:quit) ![b](http://127.0.0.1/b) http://127.0.0.1/c',
  '` <b>a</b> `` [a](command:quit) ```',
  'a\n\n# b\n<b>c</b>\\',
])('keeps the text %j from becoming markup', async (hostile) => {
  const { bay, register } = await openWith();
  register(hostile, { [hostile]: { parameters: { properties: { [hostile]: { type: hostile } } } } });
  const html = new MarkdownIt({ html: true, linkify: true }).render(reviewServer(bay.servers.get(hostile)));
  expect(new Set(html.match(/(?<=<)\w+/g))).toEqual(new Set(['h1', 'h2', 'p', 'ul', 'li', 'code']));
  expect(html).toContain('&lt;');
});
