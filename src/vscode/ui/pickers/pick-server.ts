import * as vscode from 'vscode';
import type { Definition } from '../../../core/config/entries/definition';
import type { Server } from '../../../core/servers/server';
import { scopeOf, summaryOf } from '../../../core/servers/summary';
import type { Workbench } from '../../services';
import { answered } from '../cancellation';
import { onServer } from '../commands/applicability';
import { registerCommands } from '../commands/register';
import { ServerNode } from '../commands/targets';
import { plain } from '../plain';

type ServerCommand = keyof typeof onServer;

/** Other code may name the server for these, since they grant nothing and change no file. */
const openToCode: ServerCommand[] = [
  'startServer',
  'stopServer',
  'restartServer',
  'enableServer',
  'disableServer',
  'showLog',
  'openEntry',
  'checkServer',
];

export function serverItem(server: Server, { bay }: Workbench): vscode.QuickPickItem & { server: Server } {
  const scope = scopeOf(server.definition?.source, bay.config.current.workspace.folders);
  return { label: plain(server.id), description: plain(`${summaryOf(server, bay)} · ${scope}`), server };
}

/** Asks even when there is one choice: the pick is the user's gesture, which a command run by other code lacks. */
export async function pickServer(
  target: unknown,
  command: ServerCommand,
  workbench: Workbench,
): Promise<Server> {
  if (target instanceof ServerNode) return target.server;
  const { config, servers } = workbench.bay;
  await config.settle();
  if (typeof target === 'string' && openToCode.includes(command)) return servers.get(target);
  const items = servers.all
    .filter((server) => onServer[command](server, workbench))
    .map((server) => serverItem(server, workbench));
  if (items.length === 0) throw new Error('There is no server that this command applies to.');
  return (await answered(vscode.window.showQuickPick(items, { placeHolder: 'Pick a server' }))).server;
}

/** Registers commands that act on one server: the one that was clicked, named or picked. */
export function registerOnServer(
  workbench: Workbench,
  handlers: Partial<Record<ServerCommand, (server: Server, isByHand: boolean) => unknown>>,
): vscode.Disposable {
  const isCommand = (name: string): name is ServerCommand => name in onServer;
  const commands = Object.keys(handlers)
    .filter(isCommand)
    .map(
      (name) =>
        [
          name,
          async (target: unknown) => {
            await handlers[name]?.(await pickServer(target, name, workbench), typeof target !== 'string');
          },
        ] as const,
    );
  return registerCommands(Object.fromEntries(commands));
}

export function definitionOf({ definition, id }: Server): Definition {
  if (!definition) throw new Error(`${id} comes from an extension, so it has no entry.`);
  return definition;
}
