import type * as vscode from 'vscode';
import type { Authorization } from '../../../core/auth/authorization';
import type { Server } from '../../../core/servers/server';
import { browser } from '../../adapters/browser';
import type { Workbench } from '../../services';
import { withCancel } from '../../ui/cancellation';
import { tell } from '../../ui/notifications';
import { registerOnServer } from '../../ui/pickers/pick-server';
import { startServer } from '../servers/life-cycle';

/** The server's sign-in, if it holds tokens. */
export async function signedInTo(server: Server, { bay }: Workbench): Promise<Authorization | undefined> {
  const authorization =
    server.authorization ?? (await bay.connector.authorizationOf(server).catch(() => undefined));
  return (await authorization?.load()) && authorization;
}

export async function signOut(server: Server, authorization: Authorization | undefined): Promise<void> {
  if (!authorization) {
    tell(`You are not signed in to ${server.id}.`);
    return;
  }
  await server.connection.stop();
  const isRevoked = await authorization.signOut();
  const outcome = isRevoked
    ? 'Its token is revoked.'
    : 'Its token is deleted here, but the authorization server did not confirm revoking it.';
  tell(`You are signed out of ${server.id}. ${outcome}`);
}

async function signIn(server: Server, workbench: Workbench): Promise<void> {
  const { authorization } = server;
  if (authorization)
    await withCancel(`Sign in to ${server.id} in your browser`, (signal) =>
      authorization.signIn(browser, signal),
    );
  await startServer(server, workbench);
}

export function registerSignIn(workbench: Workbench): vscode.Disposable {
  return registerOnServer(workbench, {
    signIn: (server) => signIn(server, workbench),
    signOut: async (server) => signOut(server, await signedInTo(server, workbench)),
  });
}
