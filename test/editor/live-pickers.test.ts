import { expect, it } from 'vitest';
import { Project } from '../support/project';
import { approveAll, type Editor } from './support/editor';
import { shown, useEditor } from './support/suite';

const project = new Project();
const probe = project.scripted('probe', {
  tools: [
    { name: 'archive_all', description: 'Archives everything' },
    { name: 'archive', description: 'Archives one page' },
    { name: 'zebra', description: 'Counts striped horses' },
  ],
  prompts: [{ name: 'greet', arguments: [{ name: 'whom', required: true }] }],
});
project.servers({ probe });
const written = () => JSON.parse(project.read('.mcp.json')).mcpServers;
const line = (name: string, word: string) => `claude mcp add ${name} -- node a.mjs ${word}`;

let editor: Editor;
useEditor({ path: project.path, homeFiles: approveAll }, async (launched) => {
  editor = launched;
  await editor.showView();
  await editor.inline(editor.row('probe'), 'Start Server');
  await editor.row('probe').getByText('3 tools').waitFor();
});

async function finishAdding(name: string) {
  await editor.focusedBox("The server's name");
  await editor.page.keyboard.press('Enter');
  await editor.pick('Project');
  await editor.notification(`Added ${name}`).waitFor();
}

it('adds the line that was typed key by key, with Enter right behind it', async () => {
  await editor.command('Patchbay: Add Server…');
  await editor.answer('Add Server', line('typed', 'one'));
  await finishAdding('typed');
  expect(written().typed).toMatchObject({ command: 'node', args: ['a.mjs', 'one'] });
});

it('adds a pasted line as it was corrected', async () => {
  await editor.command('Patchbay: Add Server…');
  await editor.paste('Add Server', line('corrected', 'one'));
  await editor.choice('Add corrected').waitFor();
  for (const key of ['Backspace', 'Backspace', 'Backspace', 't', 'w', 'o', 'Enter'])
    await editor.page.keyboard.press(key);
  await finishAdding('corrected');
  expect(written().corrected.args).toEqual(['a.mjs', 'two']);
});

it('adds both of two pasted lines', async () => {
  await editor.command('Patchbay: Add Server…');
  await editor.paste('Add Server', `${line('first', 'one')}\n${line('second', 'two')}\n`);
  await editor.page.keyboard.press('Enter');
  await editor.pick('Project');
  await editor.notification('Added first, second').waitFor();
  expect(written()).toMatchObject({ first: { args: ['a.mjs', 'one'] }, second: { args: ['a.mjs', 'two'] } });
});

it('keeps a line that cannot be read in the box, to be corrected', async () => {
  await editor.command('Patchbay: Add Server…');
  await editor.answer('Add Server', line('quoted', '"one two'));
  await shown(editor.quickInput).toContain('never closed');
  await editor.page.keyboard.type('"\n');
  await finishAdding('quoted');
  expect(written().quoted.args).toEqual(['a.mjs', 'one two']);
});

it.each([
  ['archive', 'archive'],
  ['striped horses', 'zebra'],
])('opens the tool that "%s" finds, without a pause before Enter', async (query, tool) => {
  await editor.command('Patchbay: Open Tool…');
  await editor.answer('Search by name', query);
  await expect.poll(() => editor.tabs()).toEqual([expect.stringMatching(new RegExp(`\\b${tool}\\b`))]);
});

it('runs the tool that led the list, when Enter comes right behind one more key', async () => {
  await editor.command('Patchbay: Run Tool…');
  await editor.type('Search by name', 'striped horse');
  await editor.caughtUp();
  await editor.choice('zebra').and(editor.page.locator('.focused')).waitFor();
  await Promise.all(['s', 'Enter'].map((key) => editor.page.keyboard.press(key)));
  await expect.poll(() => project.calls('probe')).toEqual(['zebra']);
});

it('opens the tool that the arrow keys have reached', async () => {
  await editor.command('Patchbay: Open Tool…');
  await editor.type('Search by name', 'archive');
  await editor.caughtUp();
  await editor.choice('zebra').waitFor({ state: 'hidden' });
  await editor.choice('archive').and(editor.page.locator('.focused')).waitFor();
  await editor.quickInput.locator('.monaco-progress-container.active').waitFor({ state: 'hidden' });
  await editor.page.keyboard.press('ArrowDown');
  await editor.page.keyboard.press('Enter');
  await expect.poll(() => editor.tabs()).toEqual([expect.stringContaining('archive_all')]);
});

it("sends a prompt's argument to the letter", async () => {
  await editor.command('Patchbay: Preview Prompt…');
  await editor.pick('greet');
  await editor.type('greet: whom', ' Ada Lovelace');
  await editor.choice('Ada Lovelace').waitFor();
  for (const key of [...Array<string>('Lovelace'.length).fill('ArrowLeft'), 'Space', 'Enter'])
    await editor.page.keyboard.press(key);
  await expect.poll(async () => (await editor.activeDocument()).text).toContain('" Ada  Lovelace"');
});
