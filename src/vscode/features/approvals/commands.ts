import * as vscode from 'vscode';
import { entryKey, type Definition } from '../../../core/config/entries/definition';
import type { Server } from '../../../core/servers/server';
import type { Workbench } from '../../services';
import { answered } from '../../ui/cancellation';
import { onServer } from '../../ui/commands/applicability';
import { registerCommands } from '../../ui/commands/register';
import { ServerNode } from '../../ui/commands/targets';
import { tell } from '../../ui/notifications';
import { definitionOf, registerOnServer, serverItem } from '../../ui/pickers/pick-server';

/** Shows exactly what the entries would run. It rejects with a `CancellationError` unless the user agrees. */
export async function confirmEntries(
  definitions: readonly Definition[],
  { bay, dialogs }: Workbench,
  isExpected = true,
): Promise<void> {
  const [first, second] = definitions;
  if (!first) return;
  const { describeEntries } = await import('../../../core/review/describe-entry');
  const runsHere = definitions.some(
    ({ entry }) => entry?.type === 'stdio' || entry?.headersHelper !== undefined,
  );
  const warning = runsHere ? ['A program runs with your rights, and gets all of your environment.'] : [];
  const question = dialogs.ask(
    {
      title: second ? `Approve ${definitions.length} MCP servers?` : `Approve the MCP server ${first.name}?`,
      detail: [describeEntries(definitions, bay), ...warning].join('\n\n'),
      choices: ['Approve'],
      isDangerous: true,
    },
    { isExpected },
  );
  await answered(question);
}

/** Approves entries that the user has just agreed to. A lone one may ask for a value at once; several would interrupt. */
export function approveByHand(definitions: readonly Definition[], { bay }: Workbench): Promise<void> {
  const [only, another] = definitions.map(entryKey);
  const server = bay.servers.all.find(({ definition }) => definition && entryKey(definition) === only);
  const approve = (): Promise<void> => bay.servers.approve(definitions);
  return server && !another ? server.connection.requesters.during({ isByHand: true }, approve) : approve();
}

async function pickPending(target: unknown, workbench: Workbench): Promise<Server[]> {
  const pending = workbench.bay.servers.all.filter(onServer.approveServers);
  if (target instanceof ServerNode) return pending.filter((server) => server === target.server);
  if (typeof target === 'string') return pending.filter(({ id }) => id === target);
  if (pending.length < 2) return pending;
  const items = pending.map((server) => ({ ...serverItem(server, workbench), picked: true }));
  const options = {
    title: 'Approve Servers',
    placeHolder: 'Pick the servers to review',
    canPickMany: true,
  } as const;
  return (await answered(vscode.window.showQuickPick(items, options))).map(({ server }) => server);
}

async function approveServers(target: unknown, workbench: Workbench): Promise<void> {
  const { config, servers } = workbench.bay;
  await config.settle();
  if (!vscode.workspace.isTrusted) {
    tell("This workspace's servers cannot run in Restricted Mode. Trust the workspace, then approve them.", {
      'Manage Workspace Trust': () => vscode.commands.executeCommand('workbench.trust.manage'),
    });
    return;
  }
  if (!servers.all.some(onServer.approveServers)) tell('No server is waiting for approval.');
  const definitions = (await pickPending(target, workbench)).map(definitionOf);
  await confirmEntries(definitions, workbench, typeof target !== 'string');
  await approveByHand(definitions, workbench);
}

async function revokeApproval(server: Server, { bay }: Workbench): Promise<void> {
  await bay.approvals.revoke(definitionOf(server));
  bay.servers.reconcile();
  if (!server.block)
    tell(
      `${server.id} is still approved by "enableAllProjectMcpServers" or "enabledMcpjsonServers" in your Claude Code settings.`,
    );
}

export function registerApproval(workbench: Workbench): vscode.Disposable {
  return vscode.Disposable.from(
    registerCommands({ approveServers: (target) => approveServers(target, workbench) }),
    registerOnServer(workbench, { revokeApproval: (server) => revokeApproval(server, workbench) }),
  );
}
