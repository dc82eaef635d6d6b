import { homedir } from 'node:os';
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { Host } from '../core/host';
import { valueAt } from '../core/json';
import { confirmCall } from './call-prompt';
import type { Dialogs } from './dialogs';
import { elicit } from './elicitation';
import type { RuleFiles } from './rule-files';
import { sample } from './sampling';
import { settingsLevels } from './settings';
import { askValue, confirmDestination } from './value-prompts';

export interface HostParts {
  context: vscode.ExtensionContext;
  dialogs: Dialogs;
  /** Writing a rule needs the core, which needs the host, so this is asked for when a prompt is shown. */
  rules: () => RuleFiles;
}

/** VS Code, as the core sees it. */
export function createHost({ context, dialogs, rules }: HostParts): Host {
  const global = context.globalStorageUri.fsPath;
  return {
    version: String(valueAt(context.extension.packageJSON, ['version'])),
    home: homedir(),
    env: process.env,
    storage: { global, workspace: context.storageUri?.fsPath ?? join(global, 'no-folder') },
    secrets: context.secrets,
    user: {
      confirmCall: (prompt) => confirmCall(prompt, dialogs, rules()),
      askValue,
      confirmDestination: (change) => confirmDestination(change, dialogs),
      elicit: (server, request, signal) => elicit(server, request, signal, dialogs),
      sample: (server, request, signal) => sample(server, request, signal, dialogs),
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
