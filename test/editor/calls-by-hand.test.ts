import { expect, it } from 'vitest';
import { Project } from '../support/project';
import { linesReceived, verbatim } from '../support/verbatim';
import { approveAll, type Editor } from './support/editor';
import { shown, useEditor } from './support/suite';

const project = new Project();
const tools = [{ name: 'zebra', description: 'Counts striped horses' }];
const servers = { zoo: project.scripted('zoo', { tools }), db: verbatim(project) };
project.servers(servers);

let editor: Editor;
useEditor(
  {
    path: project.path,
    homeFiles: approveAll,
    settings: { 'patchbay.allowedTools': ['mcp__db', 'mcp__zoo'] },
  },
  async (launched) => {
    editor = launched;
    await editor.evaluate(async ({ extension }) => (await extension.activate()).searchTools('anything'));
    await editor.showView();
  },
);

const button = (name: string) => editor.panel.getByRole('button', { name, exact: true });
const release = () => editor.callAsModel('mcp__db__say', { result: '{"content":[]}' });

it('leaves the keys in a file that the user turned to while a call ran', async () => {
  const waits = { extra: { waits: true } };
  const calls = () => linesReceived(project).match(/"waits"/g)?.length;
  const first = editor.callAsModel('mcp__db__update', waits);
  await expect.poll(calls).toBe(1);
  await release();
  await first;
  await editor.inline(editor.row('db: update', 'History'), 'Run Call Again');
  await expect.poll(calls).toBe(2);

  await editor.open(project.write('notes.txt', ''));
  await editor.page.keyboard.type('before ');
  await expect.poll(async () => (await editor.activeDocument()).text).toBe('before ');
  await release();
  const notice = editor.notification('update has finished');
  await notice.waitFor();
  await editor.page.keyboard.type('after');
  await expect.poll(async () => (await editor.activeDocument()).text).toBe('before after');
  await editor.execute('workbench.action.files.save');

  await notice.getByRole('button', { name: 'Show Result' }).click();
  await shown(editor.panel.getByRole('status')).toContain('Succeeded');
});

it('runs a quick call once for a double click, and saves it in the file of its own server', async () => {
  project.write('myzoo.mcp-calls.json', { version: 1, calls: [] });
  await editor.execute('patchbay.openTool', 'mcp__zoo__zebra');
  await button('Run').click();
  await shown(editor.panel.getByRole('status')).toContain('Succeeded');
  await editor.page.mouse.down({ clickCount: 2 });
  await editor.page.mouse.up({ clickCount: 2 });

  await button('Save Call…').click();
  await editor.answer('The name of the test', 'counts');
  await editor.pick('zoo.mcp-calls.json');
  await expect.poll(() => project.has('zoo.mcp-calls.json')).toBe(true);
  expect(project.calls('zoo')).toEqual(['zebra']);
});

it('runs no tool that a search finds only after Enter', async () => {
  // The search waits for this server's tools, until the file appears.
  const script = 'setInterval(() => fs.existsSync(process.argv[1]) && process.exit(1), 50)';
  project.servers({
    ...servers,
    late: { command: process.execPath, args: ['-e', script, project.file('go')] },
  });
  await editor.row('late').waitFor();
  const before = project.calls('zoo');
  await editor.command('Patchbay: Run Tool…');
  await editor.answer('Search by name', 'striped horses');
  await editor.quickInput.locator('.monaco-list-row').first().waitFor({ state: 'hidden' });
  await editor.page.keyboard.press('Enter');
  await editor.tabs();
  project.write('go', '');
  await editor.choice('zebra').and(editor.page.locator('.focused')).waitFor();
  await editor.tabs();
  expect([await editor.focus(), project.calls('zoo')]).toEqual(['quick input', before]);
  await editor.page.keyboard.press('Enter');
  await expect.poll(() => project.calls('zoo')).toEqual([...before, 'zebra']);
});
