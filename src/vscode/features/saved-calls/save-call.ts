import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import {
  workspaceFolderOf,
  addSavedCall,
  parseSavedCalls,
  type CatalogTool,
  type Expectation,
  type JsonObject,
} from '../../../core';
import type { Services } from '../../services';
import { answered } from '../../ui/cancellation';
import { showPick } from '../../ui/pickers/show-pick';
import { plain } from '../../ui/plain-text';
import { findSavedCallFiles } from './find-files';

type Needs = Pick<Services, 'config' | 'dialogs' | 'files' | 'mask' | 'servers'>;

const title = 'Save Call as Test';

async function pickFile(tool: CatalogTool, { servers, config }: Needs): Promise<string> {
  const folder =
    workspaceFolderOf(servers.find(tool.serverId)?.definition?.source) ?? config.current.workspace.folders[0];
  if (folder === undefined) throw new Error('A saved call is kept in the workspace. Open a folder first.');
  const fileName = `${tool.prefix}.mcp-calls.json`;
  const existing = (await findSavedCallFiles()).map(({ fsPath }) => fsPath);
  const usual = existing.find((path) => basename(path) === fileName) ?? join(folder, fileName);
  const items = [...new Set([usual, ...existing])].map((path) => ({
    label: plain(vscode.workspace.asRelativePath(path)),
    description: existing.includes(path) ? undefined : 'new file',
    path,
  }));
  const options = { title, placeHolder: 'Pick the file' };
  return items.length === 1 ? usual : (await answered(showPick(items, options))).path;
}

/** The call is shown in its file, where more expectations can be added. */
export async function saveCall(
  tool: CatalogTool,
  args: JsonObject,
  services: Needs,
  outcome: Expectation['outcome'] = 'success',
): Promise<void> {
  const { dialogs, files } = services;
  if (services.mask.stringify(args, Infinity) !== JSON.stringify(args)) {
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
  const path = await pickFile(tool, services);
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
