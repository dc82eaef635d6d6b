import * as vscode from 'vscode';
import type { Workbench } from '../../services';
import { registerActions, registerCommands } from '../../ui/commands/register';
import { registerApproval } from '../approvals/commands';
import { registerEntryCommands } from '../authoring/commands';
import { registerMoveServer } from '../authoring/move-server';
import { registerCoexistence } from '../editor-copies/commands';
import { registerCallCommands } from '../history/commands';
import { registerPermissionCommands } from '../permissions/commands';
import { registerLifeCycle } from '../servers/life-cycle';
import { registerSignIn } from '../sign-in/commands';
import { registerStoredValues } from '../stored-values/commands';
import { registerToolChanges } from '../tool-changes/commands';
import { registerRunTool } from '../tool-panel/run-tool';
import { ToolPanels } from '../tool-panel/tool-panel';
import { registerWatchMode } from '../watch-mode/watch-mode';

/** Commands that bring much code with them, which activation should not have to read. */
function registerOnDemand(workbench: Workbench): vscode.Disposable {
  return registerCommands({
    addServer: async () => (await import('../authoring/add-server')).addServer(workbench),
    importServers: async () => (await import('../authoring/import-servers')).importFromClient(workbench),
    newServer: async () => (await import('../authoring/new-server')).newServer(workbench),
    openResource: async (target) => (await import('./resources')).openResource(target, workbench),
    attachResource: async (target) => (await import('./resources')).attachResource(target, workbench),
    previewPrompt: async (target) => (await import('./prompts')).previewPrompt(target, workbench),
    sendPrompt: async (target) => (await import('./prompts')).sendPrompt(target, workbench),
  });
}

export function registerAllCommands(workbench: Workbench): vscode.Disposable {
  const panels = new ToolPanels(workbench);
  const features = [
    registerActions,
    registerApproval,
    registerCallCommands,
    registerCoexistence,
    registerEntryCommands,
    registerLifeCycle,
    registerMoveServer,
    registerPermissionCommands,
    registerRunTool,
    registerSignIn,
    registerStoredValues,
    registerToolChanges,
    registerWatchMode,
    registerOnDemand,
  ];
  return vscode.Disposable.from(panels, ...features.map((register) => register(workbench, panels)));
}
