import { join } from 'node:path';
import * as vscode from 'vscode';
import type { SettingsLevel } from '../../core/config/settings';
import { isObject, parseJson, valueAt, type JsonObject } from '../../core/json';

/**
 * Stands for the user's settings. In a remote window or another profile the real file is elsewhere, so it
 * is opened by the editor's own command and never by this path.
 */
export function userSettingsFile(context: vscode.ExtensionContext): string {
  return join(context.globalStorageUri.fsPath, '..', '..', 'settings.json');
}

/** Each level apart, broadest first. The editor's own merging would let a workspace replace the user's rules. */
export function settingsLevels(
  context: vscode.ExtensionContext,
  folders: readonly vscode.WorkspaceFolder[],
): SettingsLevel[] {
  const inspect = (scope?: vscode.Uri): ((level: string) => JsonObject) => {
    const found = vscode.workspace.getConfiguration(undefined, scope).inspect('patchbay');
    return (level) => {
      const copy = parseJson(JSON.stringify(valueAt(found, [level]) ?? {}));
      return isObject(copy) ? copy : {};
    };
  };
  const valuesAt = inspect();
  const user = { label: 'user settings', path: userSettingsFile(context), pointer: [], shared: false };
  const remotePath = join(user.path, '..', '..', 'Machine', 'settings.json');
  const remote = {
    ...user,
    label: 'remote settings',
    path: remotePath,
    values: valuesAt('globalRemoteValue'),
  };
  // `globalValue` is both of these in one, with a remote list in place of the local one.
  const levels: SettingsLevel[] =
    Object.keys(remote.values).length > 0
      ? [{ ...user, mayBeElsewhere: true, values: valuesAt('globalLocalValue') }, remote]
      : [{ ...user, mayBeElsewhere: true, values: valuesAt('globalValue') }];

  const { workspaceFile } = vscode.workspace;
  if (workspaceFile) {
    const file = { path: workspaceFile.fsPath, pointer: ['settings'], shared: true };
    levels.push({ ...file, label: 'workspace settings', values: valuesAt('workspaceValue') });
  }
  for (const { uri, name } of folders) {
    levels.push({
      label: workspaceFile ? `the settings of ${name}` : 'workspace settings',
      path: join(uri.fsPath, '.vscode', 'settings.json'),
      pointer: [],
      folder: uri.fsPath,
      shared: true,
      values: workspaceFile ? inspect(uri)('workspaceFolderValue') : valuesAt('workspaceValue'),
    });
  }
  return levels;
}
