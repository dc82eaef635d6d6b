import { homedir } from 'node:os';
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { Host } from '../../core/host';
import { valueAt } from '../../core/json';
import { VariableQuestions } from '../features/stored-values/questions';
import type { Workbench } from '../services';
import { tell } from '../ui/notifications';
import type { Dialogs } from '../ui/questions/dialogs';
import { settingsLevels } from './settings';

export interface HostParts {
  context: vscode.ExtensionContext;
  dialogs: Dialogs;
  /** Its parts need the core, which needs the host, so it is asked for when a question is put. */
  workbench: () => Workbench;
}

/** VS Code, as the core sees it. */
export function createHost({ context, dialogs, workbench }: HostParts): Host {
  const values = new VariableQuestions(dialogs);
  const global = context.globalStorageUri.fsPath;
  return {
    version: String(valueAt(context.extension.packageJSON, ['version'])),
    home: homedir(),
    env: process.env,
    storage: { global, workspace: context.storageUri?.fsPath ?? join(global, 'no-folder') },
    warn: (text) => tell(text, {}, vscode.window.showWarningMessage),
    secrets: context.secrets,
    user: {
      confirmCall: async (prompt, asking) =>
        (await import('../features/permissions/call-prompt')).confirmCall(prompt, asking, workbench()),
      askValue: (server, variable, asking) => values.askValue(server, variable, asking),
      confirmDestination: (change, asking) => values.confirmDestination(change, asking),
      elicit: async (server, request, asking) =>
        (await import('../features/server-questions/elicitation')).elicit(server, request, asking, dialogs),
      sample: async (server, request, asking) =>
        (await import('../features/server-questions/sampling')).sample(server, request, asking, dialogs),
    },
    workspace() {
      const folders = (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file');
      return {
        folders: folders.map(({ uri }) => uri.fsPath),
        trusted: vscode.workspace.isTrusted,
        settings: settingsLevels(context, folders),
      };
    },
  };
}
