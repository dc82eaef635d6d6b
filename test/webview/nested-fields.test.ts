import { describe, expect, test } from 'vitest';
import { exampleTool, usePanel } from './panel-page';

const panel = usePanel();
const string = { type: 'string' };
const filter = { type: 'object', properties: { status: string, olderThanDays: { type: 'integer' } } };
const filled = { status: 'done', olderThanDays: 30 };

async function fillFilter() {
  await panel.field('status').pressSequentially('done');
  await panel.page.keyboard.press('Tab');
  await panel.page.keyboard.type('30');
}

describe('every field of an optional object is sent', () => {
  test('at the top', async () => {
    await panel.openForm({ filter });
    await fillFilter();
    expect(await panel.run()).toEqual({ filter: filled });
  });

  test('inside another', async () => {
    await panel.openForm({ query: { properties: { limit: string, filter } } });
    await panel.field('limit').pressSequentially('all');
    await fillFilter();
    expect(await panel.run()).toEqual({ query: { limit: 'all', filter: filled } });
  });

  test('in the row of a list', async () => {
    await panel.openForm({ jobs: { type: 'array', items: { properties: { filter } } } });
    await panel.button('Add item to jobs').click();
    await fillFilter();
    expect(await panel.run()).toEqual({ jobs: [{ filter: filled }] });
  });
});

test('a required string can be sent empty, on purpose', async () => {
  await panel.openForm({ content: string }, { required: ['content'] });
  expect(await panel.run()).toBeUndefined();
  await panel.page.keyboard.press('Tab');
  await panel.page.keyboard.press('Enter');
  expect(await panel.field('content').getAttribute('placeholder')).toBe('Sent as ""');
  expect(await panel.hasFocus(panel.button('Unset content'))).toBe(true);
  expect(await panel.run()).toEqual({ content: '' });
  await panel.button('Unset content').click();
  expect(await panel.run()).toBeUndefined();
});

test('rows that were removed do not come back as the default', async () => {
  await panel.openForm({ paths: { type: 'array', items: string, default: ['/'] } }, { required: ['paths'] });
  await panel.button('Remove paths 1').click();
  expect(await panel.run()).toEqual({ paths: [] });
});

test('an edit keeps the carriage returns of a text', async () => {
  await panel.openForm({ content: string }, {}, { content: 'a\r\nb' });
  await panel.field('content').press('Control+End');
  await panel.page.keyboard.press('ArrowLeft');
  await panel.page.keyboard.type('c');
  expect(await panel.run()).toEqual({ content: 'a\r\nbc' });
});

test('a key that is written twice is refused, since only one would be sent', async () => {
  await panel.open({ inputSchema: { type: 'object', additionalProperties: true } });
  await panel.field('Arguments as JSON').press('Control+A');
  await panel.page.keyboard.type('{ "id": 1, "of": { "id": 2 },\n"id": 3 }');
  expect(await panel.run()).toBeUndefined();
  expect(await panel.descriptionOf('Arguments as JSON')).toBe('"id" is written again at line 2. Keep one.');
});

test('half-typed text outlasts a change of schema', async () => {
  const properties = { headers: { type: 'object' }, limit: { type: 'integer' } };
  await panel.openForm(properties);
  await panel.field('headers').pressSequentially('{ "a": ');
  await panel.field('limit').pressSequentially('-');
  const inputSchema = { properties: { ...properties, added: string } };
  await panel.post({ type: 'tool', tool: { ...exampleTool, inputSchema } });
  await panel.field('added').waitFor();
  expect(await panel.field('headers').inputValue()).toBe('{ "a": ');
  expect(await panel.field('limit').inputValue()).toBe('-');
});

test('a result says so once the form holds other arguments than its own', async () => {
  const note = panel.result.getByText('Called with other arguments');
  await panel.openForm({ path: string }, {}, { path: 'a' });
  await panel.post({ type: 'failed', kind: 'refused', message: 'A rule denies it.', sent: { path: 'a' } });
  expect(await note.count()).toBe(0);
  await panel.field('path').pressSequentially('b');
  await note.click();
  expect(await panel.result.innerText()).toContain('path: "a"');
  await panel.post({ type: 'tool', tool: exampleTool, arguments: {} });
  expect(await panel.result.getAttribute('data-outcome')).toBe('idle');
});
