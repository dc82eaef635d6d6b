import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { isObject, logged, parseJson, valueAt, type JsonObject, type SettingsLevel } from '../../core';

/**
 * Stands for the user's settings. In a remote window or another profile the real file is elsewhere, so it
 * is opened by the editor's own command and never by this path.
 */
export function userSettingsFile(context: vscode.ExtensionContext): string {
  return join(context.globalStorageUri.fsPath, '..', '..', 'settings.json');
}

/** No API names the profile, but each profile has a `globalState` of its own. */
function profileIdOf({ globalState }: vscode.ExtensionContext): string {
  const stored = globalState.get<string>('profileId');
  if (stored !== undefined) return stored;
  const id = randomUUID();
  globalState.update('profileId', id).then(undefined, logged('The id of this profile was not saved'));
  return id;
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
  const user = {
    label: 'user settings',
    path: userSettingsFile(context),
    pointer: [],
    shared: false,
    profile: profileIdOf(context),
  };
  const remotePath = join(user.path, '..', '..', 'Machine', 'settings.json');
  const remote = {
    ...user,
    label: 'remote settings',
    path: remotePath,
    isOptional: true,
    values: valuesAt('globalRemoteValue'),
  };
  // `globalValue` is both of these in one, with a remote list in place of the local one.
  const hasRemote = Object.keys(remote.values).length > 0;
  const levels: SettingsLevel[] = [
    { ...user, mayBeElsewhere: true, values: valuesAt(hasRemote ? 'globalLocalValue' : 'globalValue') },
  ];
  // Also while it is empty, so that the core sees its last rule go.
  if (hasRemote || vscode.env.remoteName !== undefined) levels.push(remote);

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
