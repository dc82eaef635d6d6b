import { statSync } from 'node:fs';
import { expect, it } from 'vitest';
import { Project } from '../support/project';
import { approveAll, type Editor } from './support/editor';
import { shown, useEditor } from './support/suite';

// The folder is not in git.
const project = new Project();
const readOnly = (name: string) => ({ name, annotations: { readOnlyHint: true } });
const tools = [
  ...['read', 'list', 'stat', 'secrets', 'watched'].map(readOnly),
  ...['write', 'move', 'erase', 'touch'].map((name) => ({ name })),
];
project.servers({ fs: project.scripted('fs', { tools }) });
project.write('.claude/settings.json', { permissions: { deny: ['mcp__fs__secrets'] } });

let editor: Editor;
useEditor({ path: project.path, homeFiles: approveAll }, async (launched) => {
  editor = launched;
  await editor.execute('patchbay.startServer', 'fs');
  await editor.showView();
});

async function privateRules() {
  await editor.execute('patchbay.openRules');
  const { path, text } = await editor.evaluate(({ vscode }) => {
    const { document } = vscode.window.activeTextEditor!;
    return { path: document.uri.fsPath, text: document.getText() };
  });
  return { path, text, ...JSON.parse(project.read(path)) };
}

async function callAndChooseAlways(tool: string, args = {}) {
  const result = editor.callAsModel(`mcp__fs__${tool}`, args);
  await editor.review(tool, 'Always Allow…');
  await editor.focusedBox('What may run');
  return { result };
}

it('allows a tool in one folder by default, in a private file', async () => {
  const { result } = await callAndChooseAlways('write', { content: 'Hello', path: 'src/a.txt' });
  await shown(editor.quickInput.locator('.monaco-list-row.focused')).toContain('when path is in src/');
  await editor.page.keyboard.press('Enter');
  expect(await result).toContain('Hello');
  expect(await editor.callAsModel('mcp__fs__write', { path: 'src/b.txt' })).toBe('{"path":"src/b.txt"}');

  const outside = editor.callAsModel('mcp__fs__write', { path: 'src/../b.txt' });
  await editor.review('write', 'Refuse');
  expect([await outside, project.calls('fs')]).toEqual([
    expect.stringContaining('refused'),
    ['write', 'write'],
  ]);
  const { path, version, permissions } = await privateRules();
  expect([version, permissions.allow]).toEqual([1, [`mcp__fs__write(path:${project.file('src')}/**)`]]);
  expect([statSync(path).mode & 0o777, path.startsWith(project.path)]).toEqual([0o600, false]);
});

it('allows the read-only tools by name, but not one that is denied or has changed', async () => {
  const changed = tools.map((tool) => (tool.name === 'watched' ? { ...tool, description: 'New' } : tool));
  project.scripted('fs', { tools: changed });
  await editor.execute('patchbay.restartServer', 'fs');
  const { result } = await callAndChooseAlways('read');
  await editor.search('What may run', 'read-only', 'The 3 tools that fs marks as read-only');
  expect([await result, await editor.callAsModel('mcp__fs__stat')]).toEqual(['{}', '{}']);
  expect((await privateRules()).permissions.allow.slice(1)).toEqual([
    'mcp__fs__read',
    'mcp__fs__list',
    'mcp__fs__stat',
  ]);
});

it('shows the rule behind a verdict, which holds over a reload until the user takes it out', async () => {
  await editor.reload();
  expect(await editor.callAsModel('mcp__fs__list')).toBe('{}');
  await editor.showView();
  await editor.unfold('fs');
  await editor.contextMenu(editor.row('list'), 'Explain Permission');
  expect(await editor.confirm('mcp__fs__list runs', 'Show Rule')).toContain('your rules for this workspace');
  await expect.poll(() => editor.focus()).toBe('editor');
  await editor.page.keyboard.press('Control+Shift+K');
  await editor.page.keyboard.press('Control+S');
  await expect.poll(async () => (await privateRules()).permissions.allow).not.toContain('mcp__fs__list');
  await expect
    .poll(() => editor.evaluate(({ vscode }) => vscode.window.activeTextEditor?.document.isDirty))
    .toBe(false);
  const call = editor.callAsModel('mcp__fs__list');
  await editor.review('list', 'Refuse');
  expect(await call).toContain('refused');
});

it('closes, and writes nothing, when the call is cancelled', async () => {
  const before = (await privateRules()).permissions;
  await editor.evaluate(({ vscode, kept }) => {
    const source = new vscode.CancellationTokenSource();
    Object.assign(kept, { cancel: () => source.cancel() });
    const options = { input: { name: 'mcp__fs__move', arguments: {} }, toolInvocationToken: undefined };
    vscode.lm.invokeTool('patchbay_callTool', options, source.token).then(undefined, () => undefined);
  });
  await editor.review('move', 'Always Allow…');
  await editor.focusedBox('What may run');
  // Those would not cover this call.
  await shown(editor.quickInput).not.toContain('read-only');
  await editor.evaluate(({ kept }) => Reflect.apply(kept.cancel, undefined, []));
  await editor.quickInput.waitFor({ state: 'hidden' });
  expect((await privateRules()).permissions).toEqual(before);
  expect(project.calls('fs')).not.toContain('move');
});

it('keeps asking where a rule goes when the tree takes the focus, until Escape', async () => {
  await editor.contextMenu(editor.row('erase'), 'Deny Tool');
  await editor.focusedBox('Deny');
  await editor.page.locator('.part.sidebar .monaco-list').first().focus();
  await editor.caughtUp();
  expect(await editor.quickInput.isVisible()).toBe(true);
  await editor.page.keyboard.press('Escape');
  await editor.quickInput.waitFor({ state: 'hidden' });
});

it('puts a deny into the private file when the chosen one cannot be written', async () => {
  project.write('.claude/settings.json', { permissions: { deny: { wrong: true } } });
  await editor.contextMenu(editor.row('erase'), 'Deny Tool');
  await editor.pick('Deny it in this project, for the whole team');
  await editor.notification('went into your rules for this workspace').waitFor();
  expect(await editor.callAsModel('mcp__fs__erase')).toContain('is denied');
});

it('takes a second step to allow every tool, and leaves a deny as it is', async () => {
  const { result } = await callAndChooseAlways('touch');
  await editor.pick('Every tool of fs…');
  await editor.pick('Every tool, in this workspace');
  expect([await result, await editor.callAsModel('mcp__fs__move')]).toEqual(['{}', '{}']);
  expect(await editor.callAsModel('mcp__fs__erase')).toContain('is denied');
});
