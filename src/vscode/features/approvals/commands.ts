import * as vscode from 'vscode';
import type { ServerSnapshot } from '../../../core';
import type { Services } from '../../services';
import { answered } from '../../ui/cancellation';
import { onServer } from '../../ui/commands/applicability';
import { registerCommands } from '../../ui/commands/register';
import { byUser, ServerTarget } from '../../ui/commands/targets';
import { tell } from '../../ui/notifications';
import { definitionOf, registerOnServer, serverItem } from '../../ui/pickers/pick-server';
import { showPick } from '../../ui/pickers/show-pick';

type Needs = Pick<
  Services,
  'approvals' | 'config' | 'dialogs' | 'host' | 'permissions' | 'sandboxes' | 'servers' | 'values'
>;

async function pickPending(target: unknown, services: Needs): Promise<ServerSnapshot[]> {
  const pending = services.servers.all.filter(onServer.approveServers);
  if (target instanceof ServerTarget) return pending.filter((server) => server.key === target.server.key);
  if (typeof target === 'string') return pending.filter(({ id }) => id === target);
  if (pending.length < 2) return pending;
  const items = pending.map((server) => ({ ...serverItem(server, services), picked: true }));
  const options = {
    title: 'Approve Servers',
    placeHolder: 'Pick the servers to review',
    canPickMany: true,
  } as const;
  return (await answered(showPick(items, options))).map(({ server }) => server);
}

async function approveServers(target: unknown, services: Needs): Promise<void> {
  const { config, servers } = services;
  await config.settle();
  if (!vscode.workspace.isTrusted) {
    tell("This workspace's servers cannot run in Restricted Mode. Trust the workspace, then approve them.", {
      'Manage Workspace Trust': () => vscode.commands.executeCommand('workbench.trust.manage'),
    });
    return;
  }
  if (!servers.all.some(onServer.approveServers)) tell('No server is waiting for approval.');
  const definitions = (await pickPending(target, services)).map(definitionOf);
  const { confirmEntries } = await import('../../ui/questions/confirm-entries');
  await services.sandboxes.turnOn(await confirmEntries(definitions, services, typeof target !== 'string'));
  await services.approvals.approve(definitions, byUser);
}

async function revokeApproval(server: ServerSnapshot, { approvals, servers }: Needs): Promise<void> {
  await approvals.revoke(server.key, byUser);
  if (!servers.get(server.key).block)
    tell(
      `${server.id} is still approved by "enableAllProjectMcpServers" or "enabledMcpjsonServers" in your Claude Code settings.`,
    );
}

export function registerApprovals(services: Needs): vscode.Disposable {
  return vscode.Disposable.from(
    registerCommands({ approveServers: (target) => approveServers(target, services) }),
    registerOnServer(services, { revokeApproval: (server) => revokeApproval(server, services) }),
  );
}
