import { accessSync, constants, statSync } from 'node:fs';
import type { Workspace } from '../config/workspace';
import { systemCodeOf } from '../errors';
import type { Host } from '../host';
import { log } from '../log';
import {
  addressOf,
  projectFolderIn,
  workingFoldersOf,
  workspaceIdOf,
  type Address,
  type WorkingFolder,
} from './layout';
import { stateFolderOf } from './location';

/** Where the state of one workspace is, for as long as its folders stay the same. */
export interface Placement {
  /** Undefined where nothing can be stored. */
  stateFolder: string | undefined;
  workspaceId: string;
  folders: WorkingFolder[];
  projects: string[];
  addressOf(key: string): Address;
  folderOf(project: string): string | undefined;
}

/** Whether it is behind a folder of another user's, as in a container. Then this user never stored anything there. */
function isOutOfReach(folder: string): boolean {
  try {
    const stats = statSync(folder, { throwIfNoEntry: false });
    if (stats?.isDirectory() && stats.uid !== process.getuid?.()) accessSync(folder, constants.X_OK);
    return false;
  } catch (error) {
    log.debug(`${folder} cannot be entered`, error);
    return systemCodeOf(error) === 'EACCES';
  }
}

function memoized<T>(compute: (key: string) => T): (key: string) => T {
  const results = new Map<string, T>();
  return (key) => {
    const result = results.get(key) ?? compute(key);
    results.set(key, result);
    return result;
  };
}

export function placementOf(
  workspace: Workspace,
  host: Pick<Host, 'home' | 'env' | 'storage' | 'warn'>,
): Placement {
  const folders = workingFoldersOf(workspace.folders, host.home);
  const stateFolder = stateFolderOf(host, workspace.folders);
  const isUsable = !isOutOfReach(stateFolder);
  if (!isUsable) {
    const text = `Patchbay may not enter ${stateFolder}, so it stores nothing. Set PATCHBAY_HOME to a folder of your own.`;
    log.warn(text);
    host.warn?.(text);
  }
  return {
    stateFolder: isUsable ? stateFolder : undefined,
    workspaceId: workspaceIdOf(workspace, host),
    folders,
    projects: [...new Set(folders.map(({ project }) => project))],
    addressOf: memoized((key) => addressOf(key, folders, host.home)),
    folderOf: memoized((project) => (isUsable ? projectFolderIn(stateFolder, project) : undefined)),
  };
}
