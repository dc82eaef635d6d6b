import type * as vscode from 'vscode';
import type { ServerSnapshot } from '../../../core';
import { browser } from '../../adapters/browser';
import type { Services } from '../../services';
import { withCancel } from '../../ui/cancellation';
import { byUser } from '../../ui/commands/targets';
import { registerOnServer } from '../../ui/pickers/pick-server';
import { signOut } from '../../ui/sign-out';
import { startServer } from '../../ui/start-server';

type Needs = Pick<Services, 'config' | 'permissions' | 'servers'>;

async function signIn(server: ServerSnapshot, services: Needs): Promise<void> {
  await withCancel(`Sign in to ${server.id} in your browser`, (signal) =>
    services.servers.signIn(server.key, browser, { ...byUser, signal }),
  );
  await startServer(server, services);
}

export function registerSignIn(services: Needs): vscode.Disposable {
  return registerOnServer(services, {
    signIn: (server) => signIn(server, services),
    signOut: async (server) => signOut(server, await services.servers.findSignIn(server.key)),
  });
}
