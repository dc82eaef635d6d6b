import type * as vscode from 'vscode';
import type { CatalogTool, ServerSnapshot } from '../../../core';
import type { Services } from '../../services';
import { registerCommands } from '../../ui/commands/register';
import { ToolTarget } from '../../ui/commands/targets';
import { pickServer } from '../../ui/pickers/pick-server';
import { nameOfTools, type ToolDiffs } from './diff';

type Needs = Pick<Services, 'config' | 'dialogs' | 'permissions' | 'servers'> & {
  toolChanges: ToolDiffs;
};

async function changedTools(
  target: unknown,
  services: Needs,
): Promise<{ server: ServerSnapshot; tools: CatalogTool[] }> {
  if (target instanceof ToolTarget) return { server: target.server, tools: [target.tool] };
  const server = await pickServer(target, 'showChanges', services);
  return { server, tools: server.tools.filter((tool) => services.permissions.hasChanged(server, tool)) };
}

export function registerToolChanges(services: Needs): vscode.Disposable {
  const { toolChanges, dialogs } = services;
  return registerCommands({
    async showChanges(target) {
      const { server, tools } = await changedTools(target, services);
      await toolChanges.show(server, tools);
    },
    async acceptChanges(target) {
      const { server, tools } = await changedTools(target, services);
      if (!tools.every((tool) => toolChanges.wasShown(tool))) return toolChanges.show(server, tools);
      const answer = await dialogs.ask({
        title: `Accept the changes to ${nameOfTools(server, tools)}?`,
        detail: 'Calls that your rules allow then run without a question again, those that are waiting too.',
        choices: ['Accept'],
      });
      if (answer) await toolChanges.accept(server, tools);
    },
  });
}
