import { expect, it } from 'vitest';
import { usePanel } from './panel-page';

const panel = usePanel();
const words = { title: { type: 'string', pattern: '^(\\w+\\s?)*$' } };
const sentence = `${'word '.repeat(30)}and a full stop.`;

it('sends a value that takes too long to check, and still checks the next', async () => {
  await panel.openForm(words);
  await panel.field('title').fill(sentence);
  expect(await panel.run()).toEqual({ title: sentence });
  await panel.field('title').fill('a.');
  expect(await panel.run()).toBeUndefined();
  expect(await panel.descriptionOf('title')).toContain('Does not match the pattern');
  expect(await panel.hasFocus(panel.field('title'))).toBe(true);
});

it('takes every key while problems are shown and each check is slow', async () => {
  await panel.openForm(words);
  await panel.field('title').fill('.');
  await panel.run();
  await panel.field('title').press('Home');
  await panel.field('title').pressSequentially(sentence.slice(0, -1));
  expect(await panel.run()).toEqual({ title: sentence });
});

it('runs once when the key is pressed twice during a slow check', async () => {
  await panel.openForm(words, {}, { title: sentence });
  await panel.field('title').press('Control+Enter');
  await panel.field('title').press('Control+Enter');
  await panel.button('Cancel').waitFor();
  expect(await panel.takeSent()).toEqual([{ type: 'run', arguments: { title: sentence } }]);
});

it('tells the extension when the schema holds back a run, so that the server is asked again', async () => {
  await panel.openForm({ query: { type: 'string' } }, { required: ['query'] });
  await panel.button('Run').click();
  expect(await panel.takeSent()).toEqual([{ type: 'refused' }]);
});
