import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { Project } from '../support/project';
import type { Editor } from './support/editor';
import { useEditor } from './support/suite';

// Claude Code keeps local servers by git root, so these two folders have one local scope between them.
const repository = new Project();
execFileSync('git', ['init', '-q'], { cwd: repository.path });
const [front] = ['front', 'back'].map((name) => new Project(repository.file(name)));
const mine = { command: 'node', args: ['mine.mjs'] };
const key = repository.path.replaceAll('\\', '/');

let editor: Editor;
useEditor(
  {
    path: repository.write('both.code-workspace', { folders: [{ path: 'front' }, { path: 'back' }] }),
    homeFiles: { '.claude/.claude.json': { projects: { [key]: { mcpServers: { mine } } } } },
  },
  (launched) => (editor = launched),
);

it("does not offer to move a local entry to the other folder's local scope, which would delete it", async () => {
  await editor.showView();
  await editor.contextMenu(editor.row('mine'), 'Move to Scope');
  await editor.choice('User').waitFor();
  const labels = await editor.quickInput.locator('.monaco-list-row .label-name').allInnerTexts();
  expect(labels.filter((label) => /^(?:Project|Local|User)$/.test(label))).toEqual([
    'Project',
    'Project',
    'User',
  ]);

  await editor.pick('Project');
  await editor.notification('Moved mine').waitFor();
  expect(JSON.parse(front.read('.mcp.json')).mcpServers).toEqual({ mine });
});
