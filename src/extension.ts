import * as vscode from 'vscode';
import type { PatchbayApi } from '../types/api';
import { openPatchbay, type Patchbay } from './core/service/core';
import { createHost } from './vscode/adapters/host';
import { userSettingsFile } from './vscode/adapters/settings';
import { createApi } from './vscode/api';
import { registerCompletion } from './vscode/features/config-editor/completion';
import { registerDiagnostics } from './vscode/features/config-editor/diagnostics';
import { registerHovers } from './vscode/features/config-editor/hovers';
import { registerLenses } from './vscode/features/config-editor/lenses';
import { EditorCopies } from './vscode/features/editor-copies/editor-copies';
import { registerHistoryView } from './vscode/features/history/view';
import { registerModels } from './vscode/features/model-tools/register';
import { RuleFiles } from './vscode/features/permissions/rule-files';
import { registerAllCommands } from './vscode/features/resources-and-prompts/commands';
import { registerTestExplorer } from './vscode/features/saved-calls/test-explorer';
import { registerStatusBar } from './vscode/features/servers/status-bar';
import { registerServerTree } from './vscode/features/servers/tree';
import { ToolChanges } from './vscode/features/tool-changes/diff';
import type { Workbench } from './vscode/services';
import { registerContextKeys } from './vscode/ui/commands/context-keys';
import { Documents } from './vscode/ui/files/documents';
import { Files } from './vscode/ui/files/files';
import { watchConfig } from './vscode/ui/files/watchers';
import { Dialogs } from './vscode/ui/questions/dialogs';
import { ReviewPage } from './vscode/ui/questions/review-page';
import { AnswerTokens } from './vscode/ui/questions/tokens';
import { WaitingQuestions } from './vscode/ui/questions/waiting';
import { registerWaitingNotice } from './vscode/ui/questions/waiting-notice';

/** Ending what a killed window left behind can start a program, which activation itself must not. */
const sweepAfterMilliseconds = 3000;

let opened: Patchbay | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<PatchbayApi> {
  const documents = new Documents();
  const tokens = new AnswerTokens();
  const page = new ReviewPage(vscode.Uri.joinPath(context.extensionUri, 'media'), tokens);
  const waiting = new WaitingQuestions(page);
  const dialogs = new Dialogs(page, waiting);
  const bay = (opened = await openPatchbay(createHost({ context, dialogs, workbench: () => workbench })));
  const files = new Files(bay.config, userSettingsFile(context), dialogs);
  const rules = new RuleFiles(bay, files);
  const copies = new EditorCopies(bay, files);
  const changes = new ToolChanges(bay.known, documents, bay.mask);
  const workbench: Workbench = {
    context,
    bay,
    dialogs,
    documents,
    files,
    rules,
    copies,
    changes,
    waiting,
    tokens,
  };
  const sweep = setTimeout(() => void bay.ledger.sweep(), sweepAfterMilliseconds);

  context.subscriptions.push(
    new vscode.Disposable(() => clearTimeout(sweep)),
    documents.register(),
    tokens.register(),
    registerWaitingNotice(waiting),
    watchConfig(bay.config),
    registerDiagnostics(workbench),
    registerLenses(workbench),
    registerHovers(workbench),
    registerCompletion(workbench),
    registerServerTree(workbench),
    registerHistoryView(bay.history),
    registerStatusBar(bay),
    registerTestExplorer(workbench),
    registerContextKeys(workbench),
    registerAllCommands(workbench),
    registerModels(workbench),
  );
  return createApi(bay);
}

export async function deactivate(): Promise<void> {
  await opened?.close();
}
