import * as vscode from 'vscode';
import type { PatchbayApi } from '../types/api';
import { createApi } from './api';
import { registerAllCommands } from './commands/all';
import { openPatchbay, type Patchbay } from './core/patchbay';
import { registerCompletion } from './editor/completion';
import { registerDiagnostics } from './editor/diagnostics';
import { registerHovers } from './editor/hovers';
import { registerLenses } from './editor/lenses';
import { Dialogs } from './host/dialogs';
import { Documents } from './host/documents';
import { EditorCopies } from './host/editor-copies';
import { Files } from './host/files';
import { createHost } from './host/host';
import { ReviewPage } from './host/questions/review-page';
import { AnswerTokens } from './host/questions/tokens';
import { Waiting } from './host/questions/waiting';
import { registerWaitingNotice } from './host/questions/waiting-notice';
import { RuleFiles } from './host/rule-files';
import { userSettingsFile } from './host/settings';
import { ToolChanges } from './host/tool-changes';
import { watchConfig } from './host/watchers';
import type { Workbench } from './host/workbench';
import { registerModels } from './models/all';
import { registerContextKeys } from './views/context-keys';
import { registerHistoryView } from './views/history';
import { registerStatusBar } from './views/status-bar';
import { registerTestExplorer } from './views/test-explorer';
import { registerServerTree } from './views/tree';

/** Ending what a killed window left behind can start a program, which activation itself must not. */
const sweepAfterMilliseconds = 3000;

let opened: Patchbay | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<PatchbayApi> {
  const documents = new Documents();
  const tokens = new AnswerTokens();
  const page = new ReviewPage(vscode.Uri.joinPath(context.extensionUri, 'media'), tokens);
  const waiting = new Waiting(page);
  const dialogs = new Dialogs(page, waiting);
  const bay = (opened = await openPatchbay(createHost({ context, dialogs, workbench: () => workbench })));
  const files = new Files(bay.config, userSettingsFile(context), dialogs);
  const rules = new RuleFiles(bay, files);
  const copies = new EditorCopies(bay, files);
  const changes = new ToolChanges(bay.known, documents);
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
