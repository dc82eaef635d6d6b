import * as vscode from 'vscode';
import type { Services } from '../../services';
import { answered } from '../../ui/cancellation';
import { registerCommands } from '../../ui/commands/register';
import { ServerTarget } from '../../ui/commands/targets';
import { tell } from '../../ui/notifications';
import { plain } from '../../ui/plain-text';
import { deniedServers, type DeniedServersSetting } from './denied-servers';

type Needs = Pick<Services, 'context' | 'dialogs' | 'onChange' | 'servers'> & {
  editorCopies: DeniedServersSetting;
};

const toldKey = 'told.editorCopies';

async function pickNames(names: readonly string[], placeHolder: string): Promise<string[]> {
  const items = [...new Set(names)].map((name) => ({ label: plain(name), picked: true, name }));
  return (await answered(vscode.window.showQuickPick(items, { placeHolder, canPickMany: true }))).map(
    ({ name }) => name,
  );
}

async function stopCopies(target: unknown, services: Needs): Promise<void> {
  const { editorCopies, dialogs } = services;
  const servers =
    target instanceof ServerTarget
      ? [target.server]
      : services.servers.all.filter((server) => editorCopies.hasCopy(server));
  const all = servers.map(({ name }) => name);
  const names =
    all.length > 1 ? await pickNames(all, 'Pick the servers that VS Code should not run itself') : all;
  if (names.length === 0) return;
  await answered(
    dialogs.ask({
      title: `Stop VS Code's own copy of ${names.join(', ')}?`,
      detail:
        `This adds to "${deniedServers}" in your user settings. VS Code then runs no server of that name itself, in any workspace. ` +
        'Models still get the tools through Patchbay, under your rules.\n\n"Patchbay: Restore VS Code\'s Own Copies…" takes it back.',
      choices: ['Edit User Settings'],
    }),
  );
  await editorCopies.stop(names);
  tell(`VS Code no longer runs ${names.join(', ')} itself.`, { Undo: () => editorCopies.restore(names) });
}

async function restoreCopies({ editorCopies }: Needs): Promise<void> {
  if (editorCopies.stopped.length === 0) tell(`No server is listed under "${deniedServers}".`);
  else
    await editorCopies.restore(
      await pickNames(editorCopies.stopped, 'Pick the servers that VS Code may run itself again'),
    );
}

/** Deals with the copies that newer versions of VS Code run outside our rules. */
export function registerEditorCopies(services: Needs): vscode.Disposable {
  const { editorCopies, context } = services;
  const tellOnce = (): void => {
    if (
      context.globalState.get(toldKey) ||
      !services.servers.all.some((server) => editorCopies.hasCopy(server))
    )
      return;
    void context.globalState.update(toldKey, true);
    tell(
      'This version of VS Code also runs the servers of .mcp.json by itself. Its copies ignore your deny and ask rules.',
      {
        'Stop Its Copies…': () => stopCopies(undefined, services),
      },
    );
  };
  tellOnce();
  return vscode.Disposable.from(
    services.onChange(['config'], tellOnce),
    registerCommands({
      stopEditorCopies: (target) => stopCopies(target, services),
      restoreEditorCopies: () => restoreCopies(services),
    }),
  );
}
