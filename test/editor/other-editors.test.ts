import { cpSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { expect, it } from 'vitest';
import { Project, root } from '../support/project';
import { approveAll, type Editor } from './support/editor';
import { useEditor } from './support/suite';

/** The built extension, behind an entry point that first takes parts out of the real editor's API, as a fork does. */
async function packageForLesserEditor() {
  const copy = new Project();
  for (const folder of ['dist', 'docs', 'media', 'schemas'])
    cpSync(join(root, folder), copy.file(folder), { recursive: true });
  const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  copy.write('package.json', {
    ...manifest,
    version: '99.0.0',
    main: 'lesser.cjs',
    scripts: {},
    files: undefined,
  });
  copy.write(
    'lesser.cjs',
    `const vscode = require('vscode');
    delete vscode.chat;
    delete vscode.lm.registerMcpServerDefinitionProvider;
    vscode.lm.registerTool = () => { throw new Error('Not supported'); };
    module.exports = require('./${manifest.main}');`,
  );
  const packagePath = new Project().file('lesser.vsix');
  await createVSIX({
    cwd: copy.path,
    packagePath,
    dependencies: false,
    allowMissingRepository: true,
    skipLicense: true,
  });
  return packagePath;
}

// The window shows a subfolder, and the servers are those of the repository's root.
const repository = new Project();
const web = new Project(repository.file('packages/web'));
mkdirSync(repository.file('.git'));
const db = repository.scripted('db', { tools: [{ name: 'echo' }] });
repository.servers({ db });

let editor: Editor;
useEditor(
  async () => ({ path: web.path, homeFiles: approveAll, extensions: [await packageForLesserEditor()] }),
  (launched) => (editor = launched),
);

it('runs servers in an editor that lacks parts of lm and chat, and logs what is lost', async () => {
  await editor.showView();
  await editor.inline(editor.row('db'), 'Start Server');
  await expect.poll(() => editor.statuses()).toEqual({ db: 'connected' });
  await expect
    .poll(() => editor.extensionLog().match(/(?<=does not support )[^.]+/g))
    .toEqual(['the chat participant @mcp', 'tools for language models', 'MCP servers from extensions']);
});

it('watches and checks a .mcp.json above the open folder', async () => {
  const path = repository.servers({ db, typo: { comand: 'node' } });
  await expect.poll(() => editor.statuses()).toEqual({ db: 'connected', typo: 'error' });
  await expect.poll(() => editor.diagnostics(path)).toContain('key.misspelt: "comand"');
});
