import * as vscode from 'vscode';
import type { Workbench } from '../../services';
import { answered } from '../../ui/cancellation';
import { registerCommands } from '../../ui/commands/register';
import { ServerNode } from '../../ui/commands/targets';
import { tell } from '../../ui/notifications';
import { plain } from '../../ui/plain';
import { deniedServers } from './editor-copies';

const toldKey = 'told.editorCopies';

async function pickNames(names: readonly string[], placeHolder: string): Promise<string[]> {
  const items = [...new Set(names)].map((name) => ({ label: plain(name), picked: true, name }));
  return (await answered(vscode.window.showQuickPick(items, { placeHolder, canPickMany: true }))).map(
    ({ name }) => name,
  );
}

async function stopCopies(target: unknown, { bay, copies, dialogs }: Workbench): Promise<void> {
  const servers =
    target instanceof ServerNode
      ? [target.server]
      : bay.servers.all.filter((server) => copies.hasCopy(server));
  const all = servers.map(({ name }) => name);
  const names =
    all.length > 1 ? await pickNames(all, 'Pick the servers that VS Code should not run itself') : all;
  if (names.length === 0) return;
  await answered(
    dialogs.ask({
      title: `Stop VS Code's own copy of ${names.join(', ')}?`,
      detail:
        `This adds to "${deniedServers}" in your user settings. VS Code then runs no server of that name itself, in any workspace. ` +
        'Models still get the tools through Patchbay, under your rules.\n\n"MCP: Restore VS Code\'s Own Copies…" takes it back.',
      choices: ['Edit User Settings'],
    }),
  );
  await copies.stop(names);
  tell(`VS Code no longer runs ${names.join(', ')} itself.`, { Undo: () => copies.restore(names) });
}

async function restoreCopies({ copies }: Workbench): Promise<void> {
  if (copies.stopped.length === 0) tell(`No server is listed under "${deniedServers}".`);
  else
    await copies.restore(
      await pickNames(copies.stopped, 'Pick the servers that VS Code may run itself again'),
    );
}

/** Deals with the copies that newer versions of VS Code run outside our rules. */
export function registerCoexistence(workbench: Workbench): vscode.Disposable {
  const { bay, copies, context } = workbench;
  const tellOnce = (): void => {
    if (context.globalState.get(toldKey) || !bay.servers.all.some((server) => copies.hasCopy(server))) return;
    void context.globalState.update(toldKey, true);
    tell(
      'This version of VS Code also runs the servers of .mcp.json by itself. Its copies ignore your deny and ask rules.',
      {
        'Stop Its Copies…': () => stopCopies(undefined, workbench),
      },
    );
  };
  tellOnce();
  return vscode.Disposable.from(
    bay.config.onDidChange(tellOnce),
    vscode.workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration(deniedServers) && bay.policy.announce(),
    ),
    registerCommands({
      stopEditorCopies: (target) => stopCopies(target, workbench),
      restoreEditorCopies: () => restoreCopies(workbench),
    }),
  );
}
