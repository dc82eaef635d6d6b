import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import type { CatalogTool } from '../../../core/catalog/tool';
import type { JsonObject } from '../../../core/json';
import type { Expectation } from '../../../core/saved-calls/expectation';
import { addSavedCall, parseSavedCalls, savedCallsGlob } from '../../../core/saved-calls/file';
import type { Workbench } from '../../services';
import { answered } from '../../ui/cancellation';
import { plain } from '../../ui/plain';

const title = 'Save Call as Test';

export function findSavedCallFiles(): Thenable<vscode.Uri[]> {
  return vscode.workspace.findFiles(savedCallsGlob, '**/node_modules/**');
}

async function pickFile(tool: CatalogTool, { bay }: Workbench): Promise<string> {
  const folder =
    bay.servers.find(tool.serverId)?.definition?.source.folder ?? bay.config.current.workspace.folders[0];
  if (folder === undefined) throw new Error('A saved call is kept in the workspace. Open a folder first.');
  const fileName = `${tool.prefix}.mcp-calls.json`;
  const existing = (await findSavedCallFiles()).map(({ fsPath }) => fsPath);
  const usual = existing.find((path) => basename(path) === fileName) ?? join(folder, fileName);
  const items = [...new Set([usual, ...existing])].map((path) => ({
    label: plain(vscode.workspace.asRelativePath(path)),
    description: existing.includes(path) ? undefined : 'new file',
    path,
  }));
  return items.length === 1
    ? usual
    : (await answered(vscode.window.showQuickPick(items, { title, placeHolder: 'Pick the file' }))).path;
}

/** Appends a call to a file of saved calls, and shows it there, where more expectations can be added. */
export async function saveCall(
  tool: CatalogTool,
  args: JsonObject,
  workbench: Workbench,
  outcome: Expectation['outcome'] = 'success',
): Promise<void> {
  const { bay, dialogs, files } = workbench;
  if (bay.mask.stringify(args, Infinity) !== JSON.stringify(args)) {
    const detail =
      'The arguments seem to hold a secret. They are saved as they are, in a file that others may read.';
    await answered(
      dialogs.ask({ title: 'Save a secret in the workspace?', detail, choices: ['Save'], isDangerous: true }),
    );
  }
  const name = await answered(
    vscode.window.showInputBox({
      title,
      prompt: 'The name of the test.',
      value: tool.name,
      ignoreFocusOut: true,
    }),
  );
  const path = await pickFile(tool, workbench);
  await files.change(path, (text) =>
    addSavedCall(text, {
      name: name.trim() || tool.name,
      tool: tool.fullName,
      arguments: args,
      expect: { outcome },
    }),
  );
  await files.show(path, (text) => {
    const span = parseSavedCalls(text).calls.at(-1)?.span;
    return span && { ...span, length: 0 };
  });
}
