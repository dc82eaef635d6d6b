import { expect, it } from 'vitest';
import { Project } from '../support/project';
import { approveAll, type Editor } from './support/editor';
import { shown, useEditor } from './support/suite';

const project = new Project();
const secret = 'Zx81kLmQ9aPw47';
project.write('dies.mjs', 'throw new Error(`Login failed for ${process.env.DB_PASSWORD}`);');
project.servers({ db: { command: 'node', args: ['dies.mjs'], env: { DB_PASSWORD: secret } } });

let editor: Editor;
useEditor({ path: project.path, homeFiles: approveAll }, (launched) => (editor = launched));

it('opens a log that holds an action and its failure, with the secret masked', async () => {
  await editor.showView();
  await editor.inline(editor.row('db'), 'Start Server');
  await editor.notification('Login failed').waitFor();
  // A server's output is masked as it is read. A name meets no mask but the log's own.
  await editor.evaluate(async ({ api }, name) => {
    api.registerServer({ name, tools: {} });
    await api.reconnect(name);
  }, `copy-${secret}`);

  await editor.command('Patchbay: Show Extension Log');
  const output = editor.page.locator('.panel .view-lines');
  await shown(output).toMatch(/\[info\] You: start db.*\[error\] db: .*Login failed for ••••.*start copy/);
  expect(editor.extensionLog()).toContain('An extension: start copy-••••');
  expect(editor.extensionLog()).not.toContain(secret);
});
