import { rmSync } from 'node:fs';
import { expect, it } from 'vitest';
import { approveAll, type Editor } from '../editor/support/editor';
import { shown, useEditor } from '../editor/support/suite';
import type { ToolCall } from './copilot';
import { askAgent, resultsOf, startLocalHarness, withLocalHarness } from './local-harness';
import { shopProject } from './shop';

const { project, note, received } = shopProject();
const tool = (name: string, args: object = {}): ToolCall => [`mcp_shop_title_se_${name}`, args];
const readNote: ToolCall = ['read_file', { filePath: note, startLine: 1, endLine: 1 }];

let editor: Editor;
useEditor(withLocalHarness({ path: project.path, homeFiles: approveAll }), async (launched) => {
  editor = launched;
  await editor
    .notification('not guarded')
    .getByRole('button', { name: /^Guard/ })
    .click();
  await editor.notification('Copilot is guarded').waitFor();
  await startLocalHarness(editor);
  await editor.startEditorServers('My_shop.db');
  await editor.showView();
});

const question = () => editor.answers.last().locator('.chat-confirmation-widget2, .chat-confirmation-widget');

it('probe', async () => {
  await askAgent(editor, readNote, tool('Drop_it-now'));
  await editor.page.waitForTimeout(15000);
  await editor.page.screenshot({ path: '/tmp/t/p1.png' });
  console.log(
    await editor.evaluate(({ model }) =>
      model.requests.map((r) => [r.tools.map((t) => t.name).join(), r.messages.at(-1)!.slice(0, 500)]),
    ),
  );
});
