import { expect, it } from 'vitest';
import { Project } from '../support/project';
import { approveAll, type Editor } from './support/editor';
import { shown, useEditor } from './support/suite';

const project = new Project();
const probe = project.scripted('probe', { tools: [{ name: 'env', does: 'env' }] });
const [first, second, third] = ['Zx81kLmQ9a', 'R4tYw7Vb2n', 'Hq5Jd8Nc3s'];
const config = project.servers({
  probe: {
    ...probe,
    args: [...probe.args, '--token', first, '--config', `{"apiKey":"${second}"}`],
    env: { API_TOKEN: third },
  },
});

let editor: Editor;
useEditor(
  {
    path: project.path,
    homeFiles: approveAll,
    settings: { 'patchbay.allowedTools': ['mcp__probe', 'mcp__myprobe'] },
  },
  (launched) => (editor = launched),
);

const tokenOf = async (server: string) =>
  JSON.parse(await editor.callAsModel(`mcp__${server}__env`, { name: 'API_TOKEN' }));

async function setValue(text: string) {
  await editor.showView();
  await editor.contextMenu(editor.row('myprobe'), 'Set Stored Value');
  await editor.pick('API_TOKEN');
  await editor.answer('needs a value', text);
}

const undo = (cue: string) => editor.notification(cue).getByRole('button', { name: 'Undo' }).click();

it('shows no secret of a command line in its tooltip', async () => {
  await editor.showView();
  const tooltip = await editor.tooltipOf(editor.row('probe'));
  await shown(tooltip).toMatch(/--token •••• --config .*apiKey.*••••/);
});

it('runs after several secrets were moved out of one entry', async () => {
  await editor.open(config);
  const secrets = [first, second, third];
  for (const [index, secret] of secrets.entries()) {
    const left = secrets.slice(index).map((text) => `secret.literal: ${text}`);
    await expect.poll(async () => (await editor.diagnostics(config)).sort()).toEqual(left.sort());
    await editor.quickFix(secret, 'secret storage');
    await expect.poll(() => project.read('.mcp.json')).not.toContain(secret);
  }
  await expect.poll(() => editor.diagnostics(config)).toEqual([]);
  expect(await tokenOf('probe')).toBe(third);
});

it('keeps the values when a new name is typed into the file', async () => {
  await editor.open(config);
  await editor.placeCursor('probe": {');
  await editor.page.keyboard.type('my');
  expect(await editor.focus()).toBe('editor');
  await editor.page.keyboard.press('Control+S');
  await expect.poll(() => editor.statuses()).toHaveProperty('myprobe');
  await expect.poll(() => editor.diagnostics(config)).toEqual([]);
  expect(await tokenOf('myprobe')).toBe(third);
});

it('keeps a value at Enter in the empty box, and takes a replacement back', async () => {
  await setValue('');
  await shown(editor.quickInput).toContain('Type the value');
  await editor.page.keyboard.press('Escape');
  expect(await tokenOf('myprobe')).toBe(third);

  await setValue('a-slip');
  await expect.poll(() => tokenOf('myprobe')).toBe('a-slip');
  await undo('Replaced the stored value');
  await expect.poll(() => tokenOf('myprobe')).toBe(third);
});

it('keeps the values through a move to User, and copies one out', async () => {
  await editor.contextMenu(editor.row('myprobe'), 'Move to Scope');
  await editor.pick('User');
  await editor.notification('Moved myprobe').waitFor();
  expect(await tokenOf('myprobe')).toBe(third);

  await editor.command('Patchbay: List and Clear Stored Values…');
  const row = editor.choice('API_TOKEN');
  await shown(row).toContain('myprobe · all workspaces');
  await row.hover();
  await row.getByRole('button', { name: 'Copy Value' }).click();
  await editor.notification('API_TOKEN of myprobe is copied').waitFor();
  expect(await editor.page.evaluate(() => navigator.clipboard.readText())).toBe(third);
});

it('clears nothing at a bare Enter, and takes a clearing back', async () => {
  const rows = editor.quickInput.locator('.monaco-list-row');
  const list = async (count: number) => {
    await editor.command('Patchbay: List and Clear Stored Values…');
    await editor.focusedBox('Tick the values');
    await expect.poll(() => rows.count()).toBe(count);
  };
  await list(3);
  await editor.page.keyboard.press('Enter');
  await editor.quickInput.waitFor({ state: 'hidden' });
  await list(3);
  await editor.pick('API_TOKEN');
  await editor.quickInput.getByRole('button', { name: 'OK' }).click();
  await editor.notification('Cleared API_TOKEN').waitFor();
  await list(2);
  await editor.page.keyboard.press('Escape');
  await undo('Cleared API_TOKEN');
  await list(3);
});

it("leaves the user's other edits unsaved when it moves a secret", async () => {
  project.servers({ other: { ...probe, env: { API_TOKEN: first } } });
  const before = project.read('.mcp.json');
  await editor.open(config);
  await expect.poll(() => editor.diagnostics(config)).toEqual([`secret.literal: ${first}`]);
  await editor.placeCursor('"mcpServers"');
  await editor.page.keyboard.type(' ');
  await editor.quickFix(first, 'secret storage');
  await editor.notification('Save the file').waitFor();
  expect((await editor.activeDocument()).text).not.toContain(first);
  expect(project.read('.mcp.json')).toBe(before);
});

it('asks before it adds the password of a URL to the shared file', async () => {
  await editor.command('Patchbay: Add Server…');
  const line = `claude mcp add db -- node a.mjs postgresql://admin:${first}@localhost/db`;
  await editor.search('Add Server', line, 'Add db');
  await editor.answer("The server's name", 'db');
  await editor.pick('Project');
  await editor.confirm('Write a secret into a shared file?', 'Cancel');
  expect(project.read('.mcp.json')).not.toContain('postgresql');
});

it('shows what changed in an entry at the top of its approval, before its many rules', async () => {
  const rules = Array.from({ length: 25 }, (_, index) => `mcp__edited__tool${index}`);
  const write = (TOKEN: string, MODE: string) =>
    project.write('.vscode/settings.json', {
      'patchbay.servers': { edited: { ...probe, env: { TOKEN, MODE } } },
    });
  const review = async (choice: string) => {
    await expect.poll(() => editor.statuses()).toMatchObject({ edited: 'pending-approval' });
    await editor.command('Patchbay: Approve Servers…');
    return editor.confirm('Approve the MCP server edited?', choice);
  };
  write(first, 'read');
  await review('Approve');
  await expect.poll(() => editor.statuses()).toMatchObject({ edited: 'disconnected' });
  await editor.set('patchbay.allowedTools', rules);
  write(second, 'write');
  expect(await review('Cancel')).toMatch(
    /env\.TOKEN: a secret has changed\s+− env\.MODE: "read"\s+\+ env\.MODE: "write"[^]*Runs:/,
  );
});
