import * as vscode from 'vscode';
import { log, messageOf, type CallOrigin, type ServerSnapshot } from '../../core';
import type { Services } from '../services';
import { byUser, ServerTarget } from './commands/targets';
import { tellError } from './notifications';

/** Starts a server, or starts it again. A failure is shown with its next step. */
export async function startServer(
  { key }: ServerSnapshot,
  { servers }: Pick<Services, 'servers'>,
  origin: CallOrigin = byUser,
): Promise<void> {
  await servers.start(key, origin).catch((error: unknown) => {
    const server = servers.find(key);
    // A start that the user has stopped is no news.
    if (!server?.block && !server?.failure) {
      log.debug('A start was given up', error);
      return;
    }
    const [label, command] =
      server.status === 'pending-approval'
        ? ['Approve…', 'approveServers']
        : server.status === 'needs-auth'
          ? ['Sign In', 'signIn']
          : ['Show Server Log', 'showLog'];
    tellError(`${server.id}: ${messageOf(error)}`, {
      [label]: () => vscode.commands.executeCommand(`patchbay.${command}`, new ServerTarget(server)),
    });
  });
}
