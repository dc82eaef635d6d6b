import { expect, test } from 'vitest';
import { usePanel } from './panel-page';

const panel = usePanel();
const id = '1234567890123456789';

test.each([
  [{ type: 'integer' }, id, id],
  [{ type: 'number' }, '0.12345678901234567891', '0.12345678901234567891'],
  [{ type: 'number' }, '1e999', '1e999'],
  [{}, id, id],
  [{ type: 'object' }, `{"of":[${id}]}`, id],
])('a field for %j refuses %s by its digits, and keeps them', async (schema, typed, number) => {
  await panel.openForm({ value: schema });
  await panel.field('value').pressSequentially(typed);
  expect(await panel.run()).toBeUndefined();
  expect(await panel.descriptionOf('value')).toContain(`The number ${number} cannot be sent`);
  expect(await panel.hasFocus(panel.field('value'))).toBe(true);
  for (const name of ['JSON', 'Save Call…']) await panel.button(name).click();
  expect(await panel.takeSent()).toEqual([]);
  expect(await panel.field('value').inputValue()).toBe(typed);
});

test('the JSON view refuses a long number, and takes it as a string', async () => {
  await panel.openForm({ id: {} });
  await panel.button('JSON').click();
  await panel.field('Arguments as JSON').press('Control+A');
  await panel.page.keyboard.type(`{"id":${id}}`);
  expect(await panel.run()).toBeUndefined();
  expect(await panel.descriptionOf('Arguments as JSON')).toContain(`The number ${id} cannot be sent`);
  await panel.page.keyboard.press('Control+A');
  await panel.page.keyboard.type(`{"id":"${id}"}`);
  expect(await panel.run()).toEqual({ id });
});

test('a default that was rounded with its schema is not offered', async () => {
  await panel.openForm({ since: { type: 'integer', default: Number(id) } });
  expect(await panel.field('since').getAttribute('placeholder')).toBeNull();
  expect(await panel.run()).toEqual({});
});

test('text that is drawn as a tree keeps its digits', async () => {
  await panel.open();
  await panel.show({ content: [{ type: 'text', text: `{"id":${id},"idText":"${id}"}` }] });
  await panel.button('Tree').click();
  expect(await panel.result.locator('.leaf').allInnerTexts()).toEqual([`id: ${id}`, `idText: "${id}"`]);
});
