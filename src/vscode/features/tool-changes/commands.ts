import type * as vscode from 'vscode';
import type { CatalogTool } from '../../../core/catalog/tool';
import type { Server } from '../../../core/servers/server';
import type { Workbench } from '../../services';
import { registerCommands } from '../../ui/commands/register';
import { ToolNode } from '../../ui/commands/targets';
import { pickServer } from '../../ui/pickers/pick-server';
import { nameOfTools } from './diff';

async function changedTools(
  target: unknown,
  workbench: Workbench,
): Promise<{ server: Server; tools: CatalogTool[] }> {
  if (target instanceof ToolNode) return { server: target.server, tools: [target.tool] };
  const server = await pickServer(target, 'showChanges', workbench);
  return { server, tools: server.tools.filter((tool) => workbench.bay.policy.hasChanged(server, tool)) };
}

export function registerToolChanges(workbench: Workbench): vscode.Disposable {
  const { changes, dialogs } = workbench;
  return registerCommands({
    async showChanges(target) {
      const { server, tools } = await changedTools(target, workbench);
      await changes.show(server, tools);
    },
    async acceptChanges(target) {
      const { server, tools } = await changedTools(target, workbench);
      if (!tools.every((tool) => changes.wasShown(tool))) return changes.show(server, tools);
      const answer = await dialogs.ask({
        title: `Accept the changes to ${nameOfTools(server, tools)}?`,
        detail: 'Calls that your rules allow then run without a question again, those that are waiting too.',
        choices: ['Accept'],
      });
      if (answer) await changes.accept(server, tools);
    },
  });
}
