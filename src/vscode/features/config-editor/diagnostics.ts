import * as vscode from 'vscode';
import { coalesce } from '../../../core/events';
import { lazy } from '../../../core/lazy';
import type { Workbench } from '../../services';
import { watchFiles } from '../../ui/files/watchers';
import { configDocuments, configPathOf } from './entries';

/** Decides when files are checked. The checker and its rules load with the first check. */
export function registerDiagnostics(workbench: Workbench): vscode.Disposable {
  const checker = lazy(async () => {
    const loaded = new (await import('./checker')).Checker(workbench);
    workbench.context.subscriptions.push(loaded);
    return loaded;
  });
  const update = coalesce(150, () => void checker().then((loaded) => loaded.update()));
  const onDocument = (document: vscode.TextDocument): void => {
    if (configPathOf(document, workbench) !== undefined) update();
  };
  // A program may have been installed, or a script written, since the machine was last looked at.
  const lookAgain = coalesce(1000, () => {
    void checker().then(({ machine }) => machine.clear());
    update();
  });
  update();
  return vscode.Disposable.from(
    update,
    lookAgain,
    workbench.bay.onDidChange(update),
    vscode.workspace.onDidOpenTextDocument(onDocument),
    vscode.workspace.onDidCloseTextDocument(onDocument),
    vscode.workspace.onDidSaveTextDocument(onDocument),
    vscode.workspace.onDidChangeTextDocument(({ document }) => onDocument(document)),
    vscode.window.tabGroups.onDidChangeTabs(
      ({ opened, closed }) => opened.length + closed.length > 0 && update(),
    ),
    vscode.window.onDidChangeWindowState(({ focused }) => focused && lookAgain()),
    watchFiles('**', lookAgain, { ignoreChanges: true }),
    vscode.languages.registerCodeActionsProvider(
      configDocuments,
      { provideCodeActions: async (document, range) => (await checker()).fixes(document, range) },
      { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
    ),
  );
}
