import { expect, it } from 'vitest';
import { Project } from '../support/project';
import { linesReceived, verbatim } from '../support/verbatim';
import { approveAll, type Editor } from './support/editor';
import { shown, useEditor } from './support/suite';

const project = new Project();
const string = { type: 'string' };
const takes = (properties: object) => ({ type: 'object', properties, required: Object.keys(properties) });
const tools = [
  { name: 'write_file', inputSchema: takes({ path: string, content: string }) },
  { name: 'log_in', inputSchema: takes({ user: string, password: string }) },
];
project.servers({
  files: project.scripted('files', { tools }),
  db: verbatim(project),
});

let editor: Editor;
useEditor(
  {
    path: project.path,
    homeFiles: approveAll,
    settings: { 'patchbay.allowedTools': ['mcp__files', 'mcp__db'] },
  },
  async (launched) => {
    editor = launched;
    await editor.evaluate(async ({ extension }) => (await extension.activate()).searchTools('anything'));
    await editor.showView();
  },
);

const id = '1234567890123456789';
const status = () => shown(editor.panel.getByRole('status'));
const alerts = () => shown(editor.panel.getByRole('alert'));
const button = (name: string) => editor.panel.getByRole('button', { name, exact: true });
const field = (name: string) => editor.panel.getByLabel(name, { exact: true });
const received = () => project.events('files').flatMap((event) => event.arguments ?? []);
const press = (key: string) => editor.page.keyboard.press(key);
const hasFocus = (name: string) =>
  expect.poll(() => field(name).evaluate((control) => control === document.activeElement)).toBe(true);

/** The editor answers Ctrl+A in a webview some time later, when the typing has begun. */
async function retype(name: string, text: string) {
  await field(name).press('Control+End');
  await press('Control+Shift+Home');
  await editor.page.keyboard.type(text);
}

async function callAsModel(name: string, args: object) {
  await editor.execute('patchbay.clearHistory');
  await editor.row(/./, 'History').waitFor({ state: 'detached' });
  await editor.callAsModel(name, args);
  return editor.row(/./, 'History');
}

it('marks a value that the history cut, and waits for it through edits and views', async () => {
  const row = await callAsModel('mcp__files__write_file', { path: 'a.txt', content: 'word '.repeat(2000) });
  await editor.inline(row, 'Run Call Again');
  await button('Run').click();
  await alerts().toContain('The history kept only the start of this value.');
  await hasFocus('content');
  for (const key of ['Control+End', 'Backspace', 'Control+Enter']) await press(key);
  await button('JSON').click();
  await button('Run').click();
  await alerts().toContain('content: The history kept only the start');
  await button('Form').click();

  await retype('content', 'anew');
  await press('Control+Enter');
  await status().toContain('Succeeded');
  expect(received().slice(1)).toEqual([{ path: 'a.txt', content: 'anew' }]);
});

it('neither sends, saves nor remembers a mask', async () => {
  const before = received().length;
  const row = await callAsModel('mcp__files__log_in', { user: 'ada', password: 'first-secret' });
  await editor.inline(row, 'Save Call as Test');
  await button('Save Call…').click();
  await alerts().toContain('The history masked a secret here.');
  await hasFocus('password');
  await press('Control+Enter');
  await retype('password', 'second-secret');
  await press('Control+Enter');
  await status().toContain('Succeeded');
  expect(await editor.quickInput.isVisible()).toBe(false);
  expect(received().slice(before + 1)).toEqual([{ user: 'ada', password: 'second-secret' }]);

  await editor.tidy();
  await editor.execute('patchbay.openTool', 'mcp__files__log_in');
  await alerts().toContain('The history masked a secret here.');
  expect(await field('user').inputValue()).toBe('ada');

  await editor.tidy();
  await editor.command('Patchbay: Run Tool…');
  await editor.search('', 'log_in', 'log_in');
  expect(await (await editor.focusedBox('log_in: user')).inputValue()).toBe('ada');
  await press('Enter');
  expect(await (await editor.focusedBox('log_in: password')).inputValue()).toBe('');
});

it('leaves a running call its panel, and shows a repeated one with its own result', async () => {
  const row = await callAsModel('mcp__db__update', { id: 1 });
  await editor.execute('patchbay.openTool', 'mcp__db__update');
  await retype('id', '2');
  await retype('extra', '{"waits":true}');
  await press('Control+Enter');
  await expect.poll(() => linesReceived(project)).toContain('"waits"');

  await editor.inline(row, 'Run Call Again');
  await expect.poll(() => editor.tabs()).toEqual(['update', 'update']);
  await status().toContain('Succeeded');
  await shown(editor.panel.locator('.outcome .leaf')).toBe('id: 1');
  expect(await field('id').inputValue()).toBe('1');

  await editor.callAsModel('mcp__db__say', { result: '{"content":[]}' });
  await editor.execute('workbench.action.closeActiveEditor');
  await shown(editor.panel.locator('.outcome .leaf')).toBe('id: 2 waits: true');
  expect(await field('id').inputValue()).toBe('2');
});

it('shows every digit of a result in the panel, the editor and the history', async () => {
  const result = `{"content":[],"structuredContent":{"id":${id}}}`;
  await editor.inline(await callAsModel('mcp__db__say', { result }), 'Run Call Again');
  await shown(editor.panel.locator('.outcome .leaf')).toBe(`id: ${id}`);
  const document = () => expect.poll(async () => (await editor.activeDocument()).text?.replace(/\s/g, ''));
  await button('Open in Editor').click();
  await document().toBe(result);
  await editor.row(/./, 'History').click();
  await document().toContain(`"response":${result}`);
});

it('refuses a long number in the palette, and sends one that keeps its digits', async () => {
  await editor.command('Patchbay: Run Tool…');
  await editor.search('', 'find', 'find');
  await editor.answer('find: id', id);
  await shown(editor.quickInput).toContain(`The number ${id} cannot be sent`);
  await editor.answer('find: id', '1000000000000000000');
  await status().toContain('Succeeded');
  expect(linesReceived(project)).toContain('{"id":1000000000000000000}');
});
