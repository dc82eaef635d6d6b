import { describe, expect, test } from 'vitest';
import { usePanel } from './panel-page';

const panel = usePanel();
const string = { type: 'string' };
const optional = (schema: object) => ({ anyOf: [schema, { type: 'null' }], default: null });

describe('the form', () => {
  test('sends each value with its type, and leaves empty optional fields out', async () => {
    await panel.openForm({
      title: string,
      ratio: { type: 'number' },
      level: { enum: [1, 'high', false] },
      pinned: { type: 'boolean' },
      tags: { type: 'array', items: string, minItems: 1 },
      owner: {
        type: 'object',
        properties: { name: string, role: { ...string, default: 'dev' } },
        required: ['name'],
      },
    });
    expect(await panel.run()).toEqual({});

    await panel.field('title').fill('007');
    await panel.field('ratio').pressSequentially('-0.50');
    await panel.field('level').selectOption({ label: 'false' });
    await panel.field('pinned').selectOption({ label: 'false' });
    await panel.button('Add item to tags').click();
    await panel.page.keyboard.type('a');
    await panel.field('name').fill('Ada');
    expect(await panel.run()).toEqual({
      title: '007',
      ratio: -0.5,
      level: false,
      pinned: false,
      tags: ['a'],
      owner: { name: 'Ada' },
    });

    for (const name of ['title', 'ratio', 'name']) await panel.field(name).clear();
    for (const name of ['level', 'pinned']) await panel.field(name).selectOption({ label: 'Not set' });
    await panel.button('Remove tags 1').click();
    expect(await panel.run()).toEqual({});
  });

  test('starts with the defaults, but sends an optional boolean only once it is set', async () => {
    await panel.openForm(
      {
        limit: { type: 'integer', default: 5 },
        deep: { type: 'boolean', default: true },
        force: { type: 'boolean' },
      },
      { required: ['force'] },
    );
    expect(await panel.field('limit').inputValue()).toBe('5');
    expect(await panel.run()).toEqual({ limit: 5, force: false });
    await panel.field('limit').clear();
    await panel.field('force').check();
    expect(await panel.field('limit').getAttribute('placeholder')).toBe('Default: 5');
    expect(await panel.run()).toEqual({ force: true });
  });

  test('draws an anyOf with null as one optional field', async () => {
    await panel.openForm(
      {
        count: optional({ type: 'integer' }),
        colour: optional({ $ref: '#/$defs/Colour' }),
        until: { type: ['string', 'null'] },
      },
      { required: ['until'], $defs: { Colour: { enum: ['red', 'green'] } } },
    );
    expect(await panel.page.locator('input, select, textarea').count()).toBe(3);
    expect(await panel.run()).toEqual({ until: null });
    await panel.field('count').fill('3');
    await panel.field('colour').selectOption({ label: 'green' });
    expect(await panel.run()).toEqual({ count: 3, colour: 'green', until: null });
  });

  test('adds, reorders and removes the rows of a list of objects', async () => {
    await panel.openForm({
      edits: { type: 'array', items: { type: 'object', properties: { line: { type: 'integer' } } } },
    });
    for (const line of ['1', '2', '3']) {
      await panel.button('Add item to edits').click();
      await panel.page.keyboard.type(line);
    }
    await panel.button('Move edits 3 up').click();
    await panel.button('Remove edits 1').click();
    expect(await panel.hasFocus(panel.button('Add item to edits'))).toBe(true);
    expect(await panel.field('edits 1').getByLabel('line').inputValue()).toBe('3');
    expect(await panel.run()).toEqual({ edits: [{ line: 3 }, { line: 2 }] });
  });

  test('unfolds a recursive schema as far as the user goes', async () => {
    const node = { $ref: '#/$defs/Node' };
    const Node = {
      type: 'object',
      properties: { name: string, next: optional(node), children: { type: 'array', items: node } },
    };
    await panel.openForm({ tree: node }, { $defs: { Node } });
    await panel.button('Add item to children').click();
    await panel.page.keyboard.type('child');
    await panel.button('Fill in next').first().click();
    await panel.page.keyboard.type('second');
    const tree = { next: { name: 'second' }, children: [{ name: 'child' }] };
    expect(await panel.run()).toEqual({ tree });
    await panel.button('JSON').click();
    await panel.button('Form').click();
    expect(await panel.field('next').first().getByLabel('name').inputValue()).toBe('second');
  });

  test('stays small when every definition refers to every other', async () => {
    const names = [...'abcdefghijkl'];
    const properties = Object.fromEntries(names.map((name) => [name, { $ref: `#/$defs/${name}` }]));
    await panel.openForm(properties, {
      $defs: Object.fromEntries(names.map((name) => [name, { properties }])),
    });
    expect(await panel.page.getByRole('group').count()).toBeLessThan(500);
    expect(await panel.run()).toEqual({});
  });

  test('offers a choice between the variants of a union', async () => {
    const shape = (kind: string, measure: string) => ({
      type: 'object',
      properties: { kind: { const: kind }, [measure]: { type: 'number' } },
      required: ['kind', measure],
    });
    await panel.openForm(
      {
        id: { anyOf: [string, { type: 'integer' }] },
        shape: { oneOf: [shape('circle', 'radius'), shape('square', 'side')] },
      },
      {},
      { id: 7 },
    );
    expect(await panel.field('Type of id').locator(':checked').textContent()).toBe('integer');
    await panel.field('Type of shape').selectOption({ label: 'square' });
    expect(await panel.run()).toBeUndefined();
    expect(await panel.descriptionOf('side')).toBe('A value is required.');
    await panel.field('side').fill('2');
    expect(await panel.run()).toEqual({ id: 7, shape: { kind: 'square', side: 2 } });
  });

  test('takes JSON for a free-form object, and JSON or text where anything goes', async () => {
    await panel.openForm({ headers: { type: 'object' }, first: {}, second: true });
    await panel.field('headers').fill('{ "a": ');
    await panel.field('first').fill('plain words');
    await panel.field('second').fill('[1]');
    expect(await panel.run()).toBeUndefined();
    expect(await panel.descriptionOf('headers')).toBe('Not valid JSON: value expected at line 1, column 8.');
    await panel.field('headers').fill('{ "a": "" }');
    expect(await panel.run()).toEqual({ headers: { a: '' }, first: 'plain words', second: [1] });
  });

  test('gives long text several lines, and keeps the line breaks of any text', async () => {
    await panel.openForm({ fileContent: string, path: string });
    await panel.field('fileContent').pressSequentially('a\nb');
    await panel.field('path').pressSequentially('c\nd');
    expect(await panel.run()).toEqual({ fileContent: 'a\nb', path: 'cd' });
    await panel.field('path').fill('c\nd');
    expect(await panel.run()).toMatchObject({ path: 'c\nd' });
  });

  test.each(['constructor', 'toString', 'a.b', 'a b/c', '0', '$ref', 'ui:widget', '__errors'])(
    'takes a property called %s',
    async (name) => {
      await panel.openForm({ outer: { properties: { [name]: { type: 'integer' } } } });
      await panel.field(name).fill('x');
      expect(await panel.run()).toBeUndefined();
      expect(await panel.descriptionOf(name)).toBe('Must be an integer.');
      await panel.field(name).fill('1');
      expect(await panel.run()).toEqual({ outer: { [name]: 1 } });
    },
  );
});

describe('a problem', () => {
  test('shows at its field, takes the focus, and goes when it is put right', async () => {
    await panel.openForm(
      {
        title: string,
        page: { properties: { size: optional({ type: 'integer', maximum: 50 }) } },
        tags: { type: 'array', items: string },
      },
      { required: ['title'] },
    );
    await panel.field('size').fill('51');
    await panel.button('Add item to tags').click();
    expect(await panel.page.getByRole('alert').count()).toBe(0);

    expect(await panel.run()).toBeUndefined();
    expect(await panel.hasFocus(panel.field('title'))).toBe(true);
    expect(await panel.descriptionOf('title')).toBe('A value is required.');
    expect(await panel.descriptionOf('size')).toBe('Must be at most 50.');
    expect(await panel.descriptionOf('tags 1')).toBe('A value is required.');

    await panel.field('title').fill('x');
    await expect.poll(() => panel.field('title').getAttribute('aria-invalid')).toBe('false');
  });

  test('with no field of its own shows at the nearest one', async () => {
    await panel.openForm({ title: string }, { additionalProperties: false }, { stray: 1 });
    expect(await panel.run()).toBeUndefined();
    expect(await panel.page.getByRole('alert').textContent()).toBe('stray: The tool does not take this.');
  });
});
