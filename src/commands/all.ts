import * as vscode from 'vscode';
import type { Workbench } from '../host/workbench';
import { ToolPanels } from '../views/tool-panel';
import { registerApproval } from './approve';
import { registerCallCommands } from './calls';
import { registerCoexistence } from './coexistence';
import { registerEntryCommands } from './entries';
import { registerLifeCycle } from './life-cycle';
import { registerMoveServer } from './move-server';
import { registerPermissionCommands } from './permissions';
import { registerActions, registerCommands } from './register';
import { registerRunTool } from './run-tool';
import { registerSignIn } from './sign-in';
import { registerStoredValues } from './stored-values';
import { registerToolChanges } from './tool-changes';
import { registerWatchMode } from './watch-mode';

/** Commands that bring much code with them, which activation should not have to read. */
function registerOnDemand(workbench: Workbench): vscode.Disposable {
  return registerCommands({
    addServer: async () => (await import('./add-server')).addServer(workbench),
    importServers: async () => (await import('./import-servers')).importFromClient(workbench),
    newServer: async () => (await import('./new-server')).newServer(workbench),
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
