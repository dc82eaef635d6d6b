import * as vscode from 'vscode';
import type { Workbench } from '../host/workbench';
import { ToolPanels } from '../views/tool-panel';
import { registerAddServer } from './add-server';
import { registerApproval } from './approve';
import { registerCallCommands } from './calls';
import { registerCoexistence } from './coexistence';
import { registerEntryCommands } from './entries';
import { registerImport } from './import-servers';
import { registerLifeCycle } from './life-cycle';
import { registerMoveServer } from './move-server';
import { registerNewServer } from './new-server';
import { registerPermissionCommands } from './permissions';
import { registerPromptCommands } from './prompts';
import { registerActions } from './register';
import { registerResourceCommands } from './resources';
import { registerRunTool } from './run-tool';
import { registerSignIn } from './sign-in';
import { registerStoredValues } from './stored-values';
import { registerToolChanges } from './tool-changes';
import { registerWatchMode } from './watch-mode';

export function registerAllCommands(workbench: Workbench): vscode.Disposable {
  const panels = new ToolPanels(workbench);
  const features = [
    registerActions,
    registerAddServer,
    registerApproval,
    registerCallCommands,
    registerCoexistence,
    registerEntryCommands,
    registerImport,
    registerLifeCycle,
    registerMoveServer,
    registerNewServer,
    registerPermissionCommands,
    registerPromptCommands,
    registerResourceCommands,
    registerRunTool,
    registerSignIn,
    registerStoredValues,
    registerToolChanges,
    registerWatchMode,
  ];
  return vscode.Disposable.from(panels, ...features.map((register) => register(workbench, panels)));
}
