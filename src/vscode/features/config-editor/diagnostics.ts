import * as vscode from 'vscode';
import { coalesce, lazy, logged } from '../../../core';
import type { Services } from '../../services';
import { watchFiles } from '../../ui/files/watchers';
import { configDocuments, configPathOf } from './written-entries';

type Needs = Pick<
  Services,
  'approvals' | 'config' | 'context' | 'files' | 'host' | 'moveAllServers' | 'onChange' | 'servers' | 'values'
>;

/** Decides when files are checked. The checker and its rules load with the first check. */
export function registerDiagnostics(services: Needs): vscode.Disposable {
  const checker = lazy(async () => {
    const loaded = new (await import('./checker')).Checker(services);
    services.context.subscriptions.push(loaded);
    return loaded;
  });
  const update = coalesce(
    150,
    () =>
      void checker()
        .then((loaded) => loaded.update())
        .catch(logged('The files could not be checked', 'error')),
  );
  const onDocument = (document: vscode.TextDocument): void => {
    if (configPathOf(document, services) !== undefined) update();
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
    services.onChange(['config', 'server', 'stored-value'], update),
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
