import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { Project, root } from '../support/project';
import type { Editor } from './support/editor';
import { shown, useEditor } from './support/suite';

const project = new Project();
const elsewhere = new Project();
const probe = elsewhere.scripted('probe', { tools: [{ name: 'echo' }] });
const written = () => JSON.parse(project.read('.mcp.json')).mcpServers;

let editor: Editor;
useEditor(
  // The template's npx must find nothing to download.
  {
    path: project.path,
    // The editor loads walkthroughs with its welcome page, and misses a first link to one without that.
    settings: { 'workbench.startupEditor': 'welcomePage' },
    env: { npm_config_offline: 'true' },
    homeFiles: { '.cursor/mcp.json': { mcpServers: { imported: probe } } },
  },
  (launched) => (editor = launched),
);

it('welcomes the user to an empty folder, and has a walkthrough', async () => {
  await editor.page.locator('.gettingStartedContainer').waitFor();
  await editor.showView();
  await editor.view('Servers').getByText('take the tour').click();
  await shown(editor.page.locator('.gettingStartedContainer')).toMatch(
    /Add a server.*Run a tool.*Write a rule/,
  );
});

it('adds a pasted "claude mcp add" line as an approved server', async () => {
  await editor.view('Servers').getByRole('button', { name: 'Add Server', exact: true }).click();
  await editor.search(
    'Add Server',
    `claude mcp add pasted -e MODE=fast -- ${probe.command} ${probe.args.join(' ')}`,
    'Add pasted',
  );
  await editor.answer("The server's name", 'pasted');
  await editor.pick('Project');
  await editor.notification('Added pasted').waitFor();
  await shown(editor.row('pasted')).toContain('idle · 1 tool');
  expect(written()).toMatchObject({ pasted: { ...probe, env: { MODE: 'fast' } } });
});

it('asks before it writes a secret into the shared file', async () => {
  await editor.command('Patchbay: Add Server…');
  await editor.search('Add Server', 'claude mcp add leaky -e API_TOKEN=hunter2hunter2 -- node', 'Add leaky');
  await editor.answer("The server's name", 'leaky');
  await editor.pick('Project');
  await editor.confirm('Write a secret into a shared file?', 'Cancel');
  expect(Object.keys(written())).toEqual(['pasted']);
});

it('adds a template beside a comment, and takes it back', async () => {
  const before = `// Our servers\n${project.read('.mcp.json')}`;
  project.write('.mcp.json', before);
  await editor.command('Patchbay: Add Server…');
  await editor.pick('Filesystem');
  await editor.answer("The server's name", 'files');
  await editor.pick('Project');
  await expect.poll(() => project.read('.mcp.json')).toMatch(/^\/\/ Our servers.*server-filesystem@/s);
  await editor.notification('Added files').getByRole('button', { name: 'Undo' }).click();
  await expect.poll(() => project.read('.mcp.json')).toBe(before);
  project.write('.mcp.json', before.slice(before.indexOf('{')));
});

it("imports from Cursor into the user's scope, and keeps what else that file holds", async () => {
  editor.home.write('.claude/.claude.json', { numStartups: 7 });
  await editor.command('Patchbay: Import Servers…');
  await editor.pick('Cursor (user)');
  await editor.choice('imported').waitFor();
  await editor.quickInput.getByRole('button', { name: 'OK' }).click();
  await editor.pick('User');
  await editor.notification('Added imported').waitFor();
  await shown(editor.row('imported')).toMatch(/1 tool.*user/);
  expect(JSON.parse(editor.home.read('.claude/.claude.json'))).toMatchObject({
    numStartups: 7,
    mcpServers: { imported: probe },
  });
});

it('moves, copies and removes a server', async () => {
  await editor.contextMenu(editor.row('pasted'), 'Move to Scope');
  await editor.pick('Local');
  await shown(editor.row('pasted')).toContain('local');
  await expect.poll(written).toEqual({});

  await editor.contextMenu(editor.row('pasted'), 'Copy as claude mcp add');
  await expect
    .poll(() => editor.evaluate(({ vscode }) => vscode.env.clipboard.readText()))
    .toMatch(/^claude mcp add .*pasted.*MODE=fast/);

  await editor.contextMenu(editor.row('pasted'), 'Remove Server');
  await editor.confirm('Remove pasted?', 'Remove');
  await expect.poll(() => editor.statuses()).toEqual({ imported: 'disconnected' });
});

it('writes a new server, which restarts with its new tools when its code is saved', async () => {
  await editor.command('Patchbay: New Server…');
  await editor.pick('TypeScript');
  await editor.answer("The server's name", 'notes');
  await editor.notification('notes is in servers/notes').waitFor();
  symlinkSync(join(root, 'node_modules'), project.file('servers/notes/node_modules'), 'junction');
  await editor.inline(editor.row('notes'), 'Start Server');
  await editor.unfold('notes');
  await editor.row('read_note').waitFor();

  await editor.evaluate(async ({ vscode }) => {
    const { document, edit } = vscode.window.activeTextEditor!;
    const name = document.getWordRangeAtPosition(
      document.positionAt(document.getText().indexOf("'read_note'") + 1),
    );
    await edit((builder) => builder.replace(name!, 'fetch_note'));
    await document.save();
  });
  await editor.row('fetch_note').waitFor();
  await shown(editor.row('notes')).toMatch(/running.*watching/);
});

it('reports what will trouble a model', async () => {
  await editor.contextMenu(editor.row('imported'), 'Check Server');
  await shown(editor.panel.locator('body')).toMatch(/description.*echo/i);
});
