import * as vscode from 'vscode';
import { messageOf } from '../../../core/errors';
import type { Server } from '../../../core/servers/server';
import type { Workbench } from '../../services';
import { registerCommands } from '../../ui/commands/register';
import { ServerNode } from '../../ui/commands/targets';
import { tellError } from '../../ui/notifications';
import { registerOnServer } from '../../ui/pickers/pick-server';
import { Logs } from './logs';

/** Starts a server for the user. A failure is shown with its next step. */
export async function startServer(server: Server, { bay }: Workbench, isByHand = true): Promise<void> {
  const starting = server.connection.requesters.during({ isByHand }, () => bay.servers.start(server));
  await starting.catch((error: unknown) => {
    // A start that the user has stopped is no news.
    if (!server.block && !server.failure) return;
    const [label, command] =
      server.status === 'pending-approval'
        ? ['Approve…', 'approveServers']
        : server.status === 'needs-auth'
          ? ['Sign In', 'signIn']
          : ['Show Log', 'showLog'];
    tellError(`${server.id}: ${messageOf(error)}`, {
      [label]: () => vscode.commands.executeCommand(`patchbay.${command}`, new ServerNode(server)),
    });
  });
}

async function checkServer(server: Server, { bay, documents }: Workbench): Promise<void> {
  await bay.servers.listUnlisted((other) => other === server);
  const { reviewServer } = await import('../../../core/review/check-server');
  const report = documents.put(['check', server.id], `Check of ${server.id}.md`, reviewServer(server));
  await vscode.commands.executeCommand('markdown.showPreview', report);
}

export function registerLifeCycle(workbench: Workbench): vscode.Disposable {
  const { servers, config } = workbench.bay;
  const logs = new Logs();
  return vscode.Disposable.from(
    logs,
    registerCommands({ reload: () => config.reload() }),
    registerOnServer(workbench, {
      startServer: (server, isByHand) =>
        server.status === 'connected' || startServer(server, workbench, isByHand),
      restartServer: (server, isByHand) => startServer(server, workbench, isByHand),
      stopServer: (server) => server.connection.stop(),
      enableServer: (server) => servers.setEnabled(server, true),
      disableServer: (server) => servers.setEnabled(server, false),
      showLog: (server) => logs.show(server),
      checkServer: (server) => checkServer(server, workbench),
    }),
  );
}
