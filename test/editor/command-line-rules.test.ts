import { expect, it } from 'vitest';
import { run } from '../cli/program';
import { TestHost } from '../support/host';
import type { Editor } from './support/editor';
import { useEditor } from './support/suite';

// The command line runs in the window's folder, as the same user.
const terminal = new TestHost();
const { project } = terminal;
project.servers({ db: project.scripted('db', { tools: [{ name: 'drop' }, { name: 'wipe' }] }) });

let editor: Editor;
useEditor(
  { path: project.path, settings: { 'patchbay.disallowedTools': ['mcp__db__typed'] } },
  (launched) => {
    editor = launched;
    Object.assign(terminal.env, { HOME: editor.home.path, CLAUDE_CONFIG_DIR: editor.home.file('.claude') });
  },
);

const complaintOn = (tool: string) =>
  expect.poll(async () => (await run(terminal, ['call', '--trust', `mcp__db__${tool}`])).stderr);

it("holds the command line to a rule that is typed in the user's settings, until it is removed", async () => {
  await complaintOn('drop').toBe('');
  await editor.execute('workbench.action.openSettingsJson');
  await editor.placeCursor('mcp__db__typed');
  await editor.page.keyboard.insertText('mcp__db__drop", "');
  await editor.page.locator('.tab.active.dirty').waitFor();
  await editor.page.keyboard.press('Control+s');
  await complaintOn('drop').toContain(
    `The deny rule "mcp__db__drop" in user settings (${editor.home.file('editor/User/settings.json')}) matches.`,
  );

  await editor.set('patchbay.disallowedTools', undefined);
  await complaintOn('drop').toBe('');
});

it('does the same for the remote settings, whose last rule goes too', async () => {
  const settings = 'editor/Machine/settings.json';
  const path = editor.home.write(settings, { 'patchbay.disallowedTools': ['mcp__db__wipe'] });
  await editor.reload();
  await complaintOn('wipe').toContain(`in remote settings (${path}) matches`);

  editor.home.write(settings, {});
  await complaintOn('wipe').toBe('');
});
