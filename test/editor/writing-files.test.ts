import { rmSync, statSync } from 'node:fs';
import { expect, it } from 'vitest';
import { Project } from '../support/project';
import type { Editor } from './support/editor';
import { shown, useEditor } from './support/suite';

const project = new Project();
const scripts = new Project();
const probe = scripts.scripted('probe', { tools: [{ name: 'env', does: 'env' }] });
const probeLine = [probe.command, ...probe.args].join(' ');
const userFile = '.claude/.claude.json';

let editor: Editor;
useEditor(
  { path: project.path, settings: { 'patchbay.allowedTools': ['mcp__tokened', 'mcp__docs'] } },
  async (launched) => {
    editor = launched;
    await editor.showView();
  },
);

async function add(name: string, options = '') {
  await editor.command('Patchbay: Add Server…');
  await editor.paste('Add Server', `claude mcp add ${name} ${options} -- ${probeLine}`);
  await editor.choice(`Add ${name}`).waitFor();
  await editor.page.keyboard.press('Enter');
  await editor.answer("The server's name", name);
  await editor.pick('Project');
}

async function move(name: string, scope: string) {
  await editor.contextMenu(editor.row(name), 'Move to Scope');
  await editor.pick(scope);
}

const undo = (cue: string) => editor.notification(cue).getByRole('button', { name: 'Undo' }).click();

/** Types at the start of a text in a file, and leaves that unsaved. */
async function startEditing(path: string, at: string, typed: string) {
  await editor.open(path);
  await editor.placeCursor(at);
  await editor.page.keyboard.type(typed);
  await editor.page.locator('.tab.active.dirty').waitFor();
}

it('leaves no file when the first Add is undone, and adds again afterwards', async () => {
  await add('first');
  await undo('Added first');
  await expect.poll(() => project.has('.mcp.json')).toBe(false);
  await expect.poll(() => editor.tabs()).toEqual([]);

  await add('second');
  await editor.notification('Added second').waitFor();
  expect(Object.keys(JSON.parse(project.read('.mcp.json')).mcpServers)).toEqual(['second']);
  await expect.poll(async () => (await editor.activeDocument()).text).toBe(project.read('.mcp.json'));
});

it('takes a token in the password box while the file opens beside it', async () => {
  await add('tokened', "-e 'PAT=${MY_PAT}'");
  await editor.notification('Added tokened').waitFor();
  await editor.quickInput.locator('input[type=password]').waitFor();
  expect(await editor.tabs()).toEqual(['.mcp.json']);
  expect(await editor.focus()).toBe('quick input');
  await editor.page.keyboard.type('typed-token\n');

  await shown(editor.row('tokened')).toContain('1 tool');
  expect(await editor.focus()).not.toBe('editor');
  expect((await editor.activeDocument()).text).not.toContain('typed-token');
  expect(await editor.callAsModel('mcp__tokened__env', { name: 'PAT' })).toContain('typed-token');
});

it('moves comments into a private file that is strict JSON, and takes all of it back', async () => {
  const before = `{ "mcpServers": {
  // The staging one
  "noted": {
    // Pinned
    "command": "node"
  },
  "other": { "command": "node" }
} }`;
  project.write('.mcp.json', before);
  await move('noted', 'User');
  await editor.confirm('Approve the MCP server noted?', 'Approve');
  await editor.notification('Moved noted').waitFor();
  expect(project.read('.mcp.json')).toBe('{ "mcpServers": {\n  "other": { "command": "node" }\n} }');
  expect(JSON.parse(editor.home.read(userFile)).mcpServers).toEqual({
    noted: { command: 'node', _comment: ['The staging one', 'command: Pinned'] },
  });
  await shown(editor.notification('Moved noted')).toContain('_comment');
  if (process.platform !== 'win32') expect(statSync(editor.home.file(userFile)).mode & 0o777).toBe(0o600);

  await undo('Moved noted');
  await expect.poll(() => editor.home.has(userFile)).toBe(false);
  expect(project.read('.mcp.json')).toBe(before);
});

it('saves unsaved edits only when the user says so', async () => {
  rmSync(editor.home.file(userFile), { force: true });
  const path = project.servers({ edited: { command: 'node', args: ['half'] } });
  const before = project.read('.mcp.json');
  await editor.row('edited').waitFor();
  // The deleted file's server goes a moment later, and the editor gives a focused tree the focus again as it redraws.
  await editor.row('noted').waitFor({ state: 'detached' });
  await startEditing(path, 'half', 'made-');

  await move('edited', 'User');
  await editor.confirm('Save your edits to .mcp.json?', 'Cancel');
  await editor.notification('has unsaved edits').waitFor();
  expect([project.read('.mcp.json'), editor.home.has(userFile)]).toEqual([before, false]);
  expect((await editor.activeDocument()).text).toContain('made-half');

  await add('added');
  await editor.confirm('Save your edits to .mcp.json?', 'Save and Continue');
  await undo('Added added');
  await expect.poll(() => project.read('.mcp.json')).toBe(before.replace('half', 'made-half'));
});

it('writes no rule over unsaved edits, and says that it did not', async () => {
  project.servers({});
  editor.home.write(userFile, { mcpServers: { ruled: probe } });
  const path = project.write('.claude/settings.json', { permissions: { allow: ['Read'] } });
  const before = project.read(path);
  await editor.inline(editor.row('ruled'), 'Start Server');
  await shown(editor.row('ruled')).toContain('1 tool');
  await startEditing(path, 'Read', 'Half');

  await editor.command('Patchbay: Set Tool Permission…');
  await editor.search('Search by name', 'env', 'env');
  await editor.pick('Deny');
  await editor.pick(/whole team/);
  await editor.confirm('Save your edits to settings.json?', 'Cancel');
  await editor.notification('was not changed').waitFor();
  expect(project.read(path)).toBe(before);
  expect((await editor.activeDocument()).text).not.toContain('deny');
});

it('moves a server out of the user settings, and asks about their unsaved edits and a secret in a comment', async () => {
  const settings = 'editor/User/settings.json';
  const entry =
    '"patchbay.servers": {\n// was API_TOKEN=Zx81kLmQ9aZx81kLmQ9a\n"mine": { "command": "node" } },';
  const before = editor.home.read(settings).replace('{', `{\n// Half\n${entry}`);
  editor.home.write(settings, before);
  await editor.set('patchbay.none', undefined);
  await editor.row('mine').waitFor();
  await editor.execute('workbench.action.openSettingsJson');
  await editor.placeCursor('Half');
  await editor.page.keyboard.type('Made ');
  await editor.page.locator('.tab.active.dirty').waitFor();

  await move('mine', 'Project');
  await editor.confirm('Save your edits to settings.json?', 'Cancel');
  await editor.notification('has unsaved edits').waitFor();
  expect(editor.home.read(settings)).toBe(before);

  await move('mine', 'Project');
  await editor.confirm('Save your edits to settings.json?', 'Save and Continue');
  await editor.confirm('Write a secret into a shared file?', 'Write It');
  await editor.notification('Moved mine').waitFor();
  expect(editor.home.read(settings)).toMatch(/Made Half\s+"patchbay.servers": \{\s*\}/);
  expect(JSON.parse(project.read('.mcp.json')).mcpServers.mine.command).toBe('node');
});

it("asks for an imported server's inputs, with their descriptions and defaults", async () => {
  project.write('.vscode/mcp.json', {
    inputs: [
      { id: 'path', type: 'promptString', description: 'The folder to serve', default: './docs' },
      {
        id: 'mode',
        type: 'pickString',
        description: 'How to open it',
        options: ['write', 'read'],
        default: 'read',
      },
    ],
    servers: { docs: { ...probe, env: { ROOT: '${input:path}', MODE: '${input:mode}' } } },
  });
  await editor.command('Patchbay: Import Servers…');
  await editor.pick('VS Code (workspace)');
  await editor.choice('docs').waitFor();
  await editor.quickInput.getByRole('button', { name: 'OK' }).click();
  await editor.pick('Project');
  await editor.confirm('Approve the MCP server docs?', 'Approve');
  expect(await (await editor.focusedBox('The folder to serve')).inputValue()).toBe('./docs');
  await editor.answer('The folder to serve', 'src');
  await editor.choice('read').and(editor.page.locator('.focused')).waitFor();
  await editor.page.keyboard.press('Enter');

  await editor.notification('Added docs').waitFor();
  expect(await editor.focus()).not.toBe('editor');
  expect(await editor.callAsModel('mcp__docs__env', { name: 'ROOT' })).toContain('"src"');
  expect(await editor.callAsModel('mcp__docs__env', { name: 'MODE' })).toContain('"read"');
});

it('gives a server that is imported again the new answers, and the earlier ones after Undo', async () => {
  const root = () => editor.callAsModel('mcp__docs__env', { name: 'ROOT' }).catch(String);
  await editor.command('Patchbay: Import Servers…');
  await editor.pick('VS Code (workspace)');
  await editor.pick('docs');
  await editor.quickInput.getByRole('button', { name: 'OK' }).click();
  await editor.pick('Project');
  await editor.confirm('Approve the MCP server docs?', 'Approve');
  await editor.confirm('Replace docs?', 'Replace');
  await editor.focusedBox('The folder to serve');
  await editor.page.keyboard.press('Enter');
  await editor.pick('read');
  await expect.poll(root).toContain('"./docs"');
  await undo('Added docs');
  await expect.poll(root).toContain('"src"');
});
