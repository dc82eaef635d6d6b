import * as vscode from 'vscode';
import { toClaudeCommand } from '../../../core/authoring/claude-command';
import { labelOf } from '../../../core/permissions/rules';
import { literalSecrets } from '../../../core/secrets/mask';
import type { Server } from '../../../core/servers/server';
import type { Workbench } from '../../services';
import { answered } from '../../ui/cancellation';
import { showEntry } from '../../ui/files/show-entry';
import { tell } from '../../ui/notifications';
import { definitionOf, registerOnServer } from '../../ui/pickers/pick-server';
import { signedInTo, signOut } from '../sign-in/commands';
import { writeServers } from './write-servers';

const withSignOut = 'Remove and Sign Out';

async function removeServer(server: Server, workbench: Workbench): Promise<void> {
  const { name, source, hides } = definitionOf(server);
  const file = labelOf(source, workbench.bay.config.current.workspace.folders);
  const authorization = await signedInTo(server, workbench);
  const successor = hides[0] ? ` The ${hides[0].source.scope} entry of that name takes its place.` : '';
  const answer = await answered(
    workbench.dialogs.ask({
      title: `Remove ${name}?`,
      detail: `Its entry is deleted from ${file}.${successor}`,
      choices: authorization ? [withSignOut, 'Remove'] : ['Remove'],
      isDangerous: true,
    }),
  );
  const undo = await writeServers(new Map([[name, undefined]]), source, workbench);
  tell(`Removed ${name} from ${file}.`, { Undo: undo });
  if (answer === withSignOut) await signOut(server, authorization);
}

async function copyClaudeCommand(server: Server): Promise<void> {
  const { name, entry, source, fault } = definitionOf(server);
  if (!entry) throw new Error(`Correct the entry of ${name} first. ${fault ?? ''}`);
  await vscode.env.clipboard.writeText(
    toClaudeCommand(name, entry, source.scope === 'explicit' ? 'local' : source.scope),
  );
  if (literalSecrets(entry).length > 0)
    tell('The command is copied. It holds a secret, so mind where you paste it.');
  else vscode.window.setStatusBarMessage('The command is copied.', 4000);
}

export function registerEntryCommands(workbench: Workbench): vscode.Disposable {
  return registerOnServer(workbench, {
    openEntry: (server) => showEntry(definitionOf(server), workbench),
    removeServer: (server) => removeServer(server, workbench),
    copyClaudeCommand,
  });
}
