import * as vscode from 'vscode';
import type { Services } from '../../services';
import { answered } from '../../ui/cancellation';
import { registerCommands } from '../../ui/commands/register';
import { tell } from '../../ui/notifications';
import { showPick } from '../../ui/pickers/show-pick';
import { plain } from '../../ui/plain-text';
import { deniedServers, type DeniedServersSetting } from './denied-servers';

type Needs = Pick<Services, 'context' | 'dialogs' | 'guardAgent' | 'servers'> & {
  editorCopies: DeniedServersSetting;
};

const toldKey = 'told.restoreEditorCopies';

async function pickNames(names: readonly string[], placeHolder: string): Promise<string[]> {
  const items = [...new Set(names)].map((name) => ({ label: plain(name), picked: true, name }));
  return (await answered(showPick(items, { placeHolder, canPickMany: true }))).map(({ name }) => name);
}

async function stopCopies({ editorCopies, dialogs, servers }: Needs): Promise<void> {
  const all = servers.all.filter((server) => editorCopies.hasCopy(server)).map(({ name }) => name);
  const names =
    all.length > 1 ? await pickNames(all, 'Pick the servers that VS Code should not run itself') : all;
  if (names.length === 0) return;
  await answered(
    dialogs.ask({
      title: `Stop VS Code's own copy of ${names.join(', ')}?`,
      detail:
        `This adds to "${deniedServers}" in your user settings. VS Code then runs no server of that name itself, in any workspace. ` +
        'That does not reach the Copilot harness, and takes away Apps, tasks and prompts. "Patchbay: Guard Agent…" holds your rules without that loss.\n\n' +
        'The Agents view has the way back.',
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

/** The guard has replaced stopping the editor's copies. No menu offers that, and whoever did it is shown the way back. */
export function registerEditorCopies(services: Needs): vscode.Disposable {
  const { editorCopies, context } = services;
  if (editorCopies.stopped.length > 0 && !context.globalState.get(toldKey)) {
    void context.globalState.update(toldKey, true);
    tell(
      `Your settings stop VS Code's own copy of ${editorCopies.stopped.join(', ')}. Patchbay can guard those copies instead, and VS Code keeps their Apps, tasks and prompts.`,
      {
        'Guard Copilot and Restore…': async () => {
          if (await services.guardAgent('copilot')) await restoreCopies(services);
        },
        'Restore…': () => restoreCopies(services),
      },
    );
  }
  return registerCommands({
    stopEditorCopies: () => stopCopies(services),
    restoreEditorCopies: () => restoreCopies(services),
  });
}
