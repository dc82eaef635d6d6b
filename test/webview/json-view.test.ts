import { expect, test } from 'vitest';
import { exampleTool, usePanel } from './panel-page';

const panel = usePanel();
const json = () => panel.field('Arguments as JSON');
const properties = {
  title: { type: 'string' },
  limit: { type: 'integer', default: 5 },
  tags: { type: 'array', items: { type: 'string' } },
  owner: { type: ['object', 'null'], properties: { name: { type: 'string' } } },
};

test('values go from the form to JSON and back', async () => {
  await panel.openForm(properties);
  await panel.field('title').fill('one');
  await panel.button('JSON').click();
  expect(JSON.parse(await json().inputValue())).toEqual({ title: 'one', limit: 5 });
  await json().fill('{ "title": "two", "tags": ["a"] }');
  await panel.button('Form').click();
  expect(await panel.field('title').inputValue()).toBe('two');
  expect(await panel.field('tags 1').inputValue()).toBe('a');
  expect(await panel.run()).toEqual({ title: 'two', tags: ['a'] });
});

test.each([
  ['explicit blanks', { title: '', tags: [], owner: null }],
  ['values of the wrong type', { title: { a: 1 }, tags: 'a', owner: [1] }],
  ['properties that the schema does not name', { other: { a: [null] }, owner: { age: 3 } }],
])('the form keeps %s', async (_name, given) => {
  await panel.openForm(properties, {}, given);
  await panel.field('limit').fill('1');
  await panel.button('JSON').click();
  expect(JSON.parse(await json().inputValue())).toEqual({ ...given, limit: 1 });
});

test('text that is not a JSON object stays, with the reason', async () => {
  await panel.openForm(properties);
  await panel.button('JSON').click();
  await json().fill('{\n  "title" "x"\n}');
  await panel.button('Form').click();
  expect(await panel.descriptionOf('Arguments as JSON')).toBe(
    'Not valid JSON: colon expected at line 2, column 11.',
  );
  await json().fill('[]');
  expect(await panel.run()).toBeUndefined();
  expect(await panel.descriptionOf('Arguments as JSON')).toContain('must be a JSON object');
  await json().fill('{ "tags": [1] }');
  expect(await panel.run()).toBeUndefined();
  expect(await panel.descriptionOf('Arguments as JSON')).toBe('tags.0: Must be a string.');
});

test.each([
  ['is free-form', { type: 'object', additionalProperties: true }],
  ['refers to another document', { $ref: 'other.json' }],
  ['refers only to itself', { $ref: '#' }],
])('a schema that %s falls back to JSON', async (_name, inputSchema) => {
  await panel.open({ inputSchema });
  expect(await panel.button('Form').isDisabled()).toBe(true);
  await json().fill('{ "a": 1 }');
  expect(await panel.run()).toEqual({ a: 1 });
});

test("tells the extension's log when it cannot check the arguments", async () => {
  await panel.open({ inputSchema: { $ref: 'other.json' } });
  await json().fill('{ "a": 1 }');
  await panel.button('Run').click();
  await panel.checked();
  expect(await panel.page.evaluate(() => window.sent)).toContainEqual({
    type: 'log',
    text: expect.stringContaining('other.json'),
  });
});

test('what was typed outlasts a change of permission or schema, but not new arguments', async () => {
  await panel.openForm(properties, {}, { title: 'remembered' });
  expect(await panel.field('title').inputValue()).toBe('remembered');
  await panel.field('title').fill('typed');
  const inputSchema = { type: 'object', properties: { ...properties, added: { type: 'string' } } };
  const tool = { ...exampleTool, inputSchema, permission: { verdict: 'deny' as const, reason: 'A rule.' } };
  await panel.post({ type: 'tool', tool });
  await panel.field('added').fill('new');
  await panel.post({ type: 'tool', tool });
  expect(await panel.hasFocus(panel.field('added'))).toBe(true);
  expect(await panel.page.locator('header').innerText()).toContain('Denied A rule.');
  expect(await panel.run()).toEqual({ title: 'typed', added: 'new' });

  await panel.post({ type: 'tool', tool, arguments: { limit: 2 } });
  expect(await panel.run()).toEqual({ limit: 2 });
});

test('a call can be saved even though it breaks the schema, to test that it fails', async () => {
  await panel.openForm(properties, { required: ['title'] });
  await panel.button('Save Call…').click();
  expect(await panel.takeSent()).toEqual([{ type: 'save', arguments: { limit: 5 } }]);
});
