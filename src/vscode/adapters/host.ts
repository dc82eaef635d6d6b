import { homedir } from 'node:os';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { valueAt, type Host, type User } from '../../core';
import { tell } from '../ui/notifications';
import { settingsLevels } from './settings';

/** VS Code, as the core sees it. */
export function createHost(context: vscode.ExtensionContext, user: User): Host {
  const global = context.globalStorageUri.fsPath;
  return {
    version: String(valueAt(context.extension.packageJSON, ['version'])),
    programFolder: context.asAbsolutePath('dist'),
    home: homedir(),
    env: process.env,
    storage: { global, workspace: context.storageUri?.fsPath ?? join(global, 'no-folder') },
    warn: (text) => tell(text, {}, vscode.window.showWarningMessage),
    secrets: context.secrets,
    user,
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
