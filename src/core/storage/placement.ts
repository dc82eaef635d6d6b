import { accessSync, constants, statSync } from 'node:fs';
import type { Workspace } from '../config/workspace';
import { systemCodeOf } from '../errors';
import type { Host } from '../host';
import { log } from '../log';
import {
  addressOf,
  holdsState,
  projectFolderIn,
  workingFoldersOf,
  workspaceIdOf,
  type Address,
  type WorkingFolder,
} from './layout';
import { locateState, type StateLocation } from './location';

/** Where the state of one workspace is, for as long as its folders stay the same. */
export interface Placement {
  /** Undefined where nothing can be stored. */
  stateFolder: string | undefined;
  /** Other workspaces may keep the user's state in these. */
  ignored: StateLocation['ignored'];
  /** No tool may get a path inside these. */
  protectedFolders: string[];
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
  const { folder: stateFolder, ignored } = locateState(host, workspace.folders);
  const isUsable = !isOutOfReach(stateFolder);
  const warn = (text: string): void => {
    log.warn(text);
    host.warn?.(text);
  };
  if (!isUsable)
    warn(
      `Patchbay may not enter ${stateFolder}, so it stores nothing. Set PATCHBAY_HOME to a folder of your own.`,
    );
  for (const { variable } of ignored) {
    // The system's variable was not set with Patchbay in mind.
    const report = variable === 'PATCHBAY_HOME' ? warn : log.warn;
    report(`${variable} is ignored here. Set it to an absolute path outside the project.`);
  }
  return {
    stateFolder: isUsable ? stateFolder : undefined,
    ignored,
    // A variable that names the project itself must not close all of it to tools.
    protectedFolders: [stateFolder, ...ignored.map(({ folder }) => folder).filter(holdsState)],
    workspaceId: workspaceIdOf(workspace, host),
    folders,
    projects: [...new Set(folders.map(({ project }) => project))],
    addressOf: memoized((key) => addressOf(key, folders, host.home)),
    folderOf: memoized((project) => (isUsable ? projectFolderIn(stateFolder, project) : undefined)),
  };
}
