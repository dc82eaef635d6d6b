import * as vscode from 'vscode';
import type { Services } from '../../services';
import { registerCommands } from '../../ui/commands/register';
import { showEntry } from '../../ui/files/show-entry';
import { definitionOf, registerOnServer } from '../../ui/pickers/pick-server';
import { startServer } from '../../ui/start-server';
import { ServerLogs } from './server-logs';

type Needs = Pick<Services, 'config' | 'documents' | 'files' | 'permissions' | 'servers'>;

export function registerServerCommands(services: Needs): vscode.Disposable {
  const { servers, config } = services;
  const logs = new ServerLogs();
  return vscode.Disposable.from(
    logs,
    registerCommands({ reload: () => config.reload() }),
    registerOnServer(services, {
      startServer: (server, origin) => server.status === 'connected' || startServer(server, services, origin),
      restartServer: (server, origin) => startServer(server, services, origin),
      stopServer: ({ key }, origin) => servers.stop(key, origin),
      enableServer: ({ key }, origin) => servers.setEnabled(key, true, origin),
      disableServer: ({ key }, origin) => servers.setEnabled(key, false, origin),
      showLog: ({ id, key }) => logs.show(id, servers.logOf(key)),
      openEntry: (server) => showEntry(definitionOf(server), services),
      checkServer: async (server, origin) =>
        (await import('./check-server')).checkServer(server, origin, services),
    }),
  );
}
