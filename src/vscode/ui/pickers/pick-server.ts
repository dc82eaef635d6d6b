import * as vscode from 'vscode';
import { scopeOf, summaryOf, type CallOrigin, type Definition, type ServerSnapshot } from '../../../core';
import type { Services } from '../../services';
import { answered } from '../cancellation';
import { onServer } from '../commands/applicability';
import { registerCommands } from '../commands/register';
import { byUser, ServerTarget } from '../commands/targets';
import { plain } from '../plain-text';
import { showPick } from './show-pick';

type Needs = Pick<Services, 'config' | 'permissions' | 'servers'>;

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

export function serverItem(
  server: ServerSnapshot,
  services: Needs,
): vscode.QuickPickItem & { server: ServerSnapshot } {
  const scope = scopeOf(server.definition?.source, services.config.current.workspace.folders);
  return { label: plain(server.id), description: plain(`${summaryOf(server, services)} · ${scope}`), server };
}

/** Asks even when there is one choice: the pick is the user's gesture, which a command run by other code lacks. */
export async function pickServer(
  target: unknown,
  command: ServerCommand,
  services: Needs,
): Promise<ServerSnapshot> {
  const { config, servers } = services;
  // A lens or a notification can be older than the server's last change.
  if (target instanceof ServerTarget) return servers.get(target.server.key);
  await config.settle();
  if (typeof target === 'string' && openToCode.includes(command)) return servers.get(target);
  const items = servers.all
    .filter((server) => onServer[command](server, services))
    .map((server) => serverItem(server, services));
  if (items.length === 0) throw new Error('There is no server that this command applies to.');
  const picked = await answered(showPick(items, { placeHolder: 'Pick a server' }));
  return servers.get(picked.server.key);
}

/** Registers commands that act on one server: the one that was clicked, named or picked. */
export function registerOnServer(
  services: Needs,
  handlers: Partial<Record<ServerCommand, (server: ServerSnapshot, origin: CallOrigin) => unknown>>,
): vscode.Disposable {
  const isCommand = (name: string): name is ServerCommand => name in onServer;
  const commands = Object.keys(handlers)
    .filter(isCommand)
    .map(
      (name) =>
        [
          name,
          async (target: unknown) => {
            await handlers[name]?.(
              await pickServer(target, name, services),
              typeof target === 'string' ? { caller: 'api' } : byUser,
            );
          },
        ] as const,
    );
  return registerCommands(Object.fromEntries(commands));
}

export function definitionOf({ definition, id }: ServerSnapshot): Definition {
  if (!definition) throw new Error(`${id} comes from an extension, so it has no entry.`);
  return definition;
}
