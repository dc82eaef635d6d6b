import * as vscode from 'vscode';
import type { CatalogTool } from '../core/catalog/tool';
import type { JsonObject } from '../core/json';
import { essenceOf } from '../core/policy/known-tools';
import type { Server } from '../core/servers/server';
import { tell } from '../host/dialogs';
import type { Workbench } from '../host/workbench';
import { ToolNode } from '../views/nodes';
import { pickServer } from './pick-server';
import { registerCommands } from './register';

async function changedTools(
  target: unknown,
  workbench: Workbench,
): Promise<{ server: Server; tools: CatalogTool[] }> {
  if (target instanceof ToolNode) return { server: target.server, tools: [target.tool] };
  const server = await pickServer(target, 'showChanges', workbench);
  return { server, tools: server.tools.filter((tool) => workbench.bay.policy.hasChanged(server, tool)) };
}

/** The description keeps its own line breaks, so that the diff is by line. */
function textOf(name: string, { description, inputSchema }: JsonObject = {}): string {
  return `Tool: ${name}\n\n${typeof description === 'string' ? description : ''}\n\n${JSON.stringify(inputSchema, null, 2)}\n`;
}

async function showChanges(target: unknown, workbench: Workbench): Promise<void> {
  const { bay, documents } = workbench;
  const { server, tools } = await changedTools(target, workbench);
  const subject = tools.length === 1 ? (tools[0]?.name ?? '') : `the tools of ${server.id}`;
  const side = (label: string, essence: (tool: CatalogTool) => JsonObject | undefined): vscode.Uri =>
    documents.put(
      [label, server.id, subject],
      `${subject} (${label}).txt`,
      tools.map((tool) => textOf(tool.name, essence(tool))).join('\n'),
    );
  const accepted = side('accepted', (tool) => bay.known.accepted(server, tool));
  await vscode.commands.executeCommand(
    'vscode.diff',
    accepted,
    side('now', essenceOf),
    `Changes to ${subject}`,
  );
  tell(`Allowed calls of ${subject} ask again until you accept these changes.`, {
    Accept: () => bay.known.accept(server, tools),
  });
}

export function registerToolChanges(workbench: Workbench): vscode.Disposable {
  return registerCommands({
    showChanges: (target) => showChanges(target, workbench),
    async acceptChanges(target) {
      const { server, tools } = await changedTools(target, workbench);
      await workbench.bay.known.accept(server, tools);
    },
  });
}
