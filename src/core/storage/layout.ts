import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative } from 'node:path';
import { mirrorFolderIn } from '../config/mirror/file';
import { isInside } from '../config/sources/file-paths';
import { projectOf } from '../config/sources/project';
import type { Workspace } from '../config/workspace';
import type { Host } from '../host';
import { fingerprint, isArray, parseJson } from '../json';
import { log } from '../log';

/** A folder that a window or a run works in. */
export interface WorkingFolder {
  path: string;
  /** The one spelling that every process arrives at, whatever links or letter case it was opened with. */
  realPath: string;
  /** The root of its checkout, and the way from there to the folder. */
  root: string;
  fromRoot: string;
  /** The real path of its project's main checkout. */
  project: string;
}

/** The real path, or the path as it is where there is none. */
export function canonical(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    log.debug(`${path} has no real path`, error);
    return path;
  }
}

/** A name that a person can recognise, and that no other path has. It is stored, so it must never change. */
function folderNameOf(name: string, path: string): string {
  return `${name.replace(/[^\w.-]/g, '_').slice(0, 40)}-${fingerprint(path).slice(0, 16)}`;
}

export function workingFolderOf(path: string, home: string): WorkingFolder {
  const { root, main } = projectOf(path, home);
  const realPath = canonical(path);
  return { path, realPath, root, fromRoot: relative(canonical(root), realPath), project: canonical(main) };
}

/** A window without a folder runs its servers in the home folder. */
export function workingFoldersOf(folders: readonly string[], home: string): WorkingFolder[] {
  return (folders.length > 0 ? folders : [home]).map((path) => workingFolderOf(path, home));
}

export function projectFolderIn(stateFolder: string, project: string): string {
  return join(stateFolder, 'projects', folderNameOf(basename(project), project));
}

/** Names a workspace that no single folder stands for, by the storage that the editor gives it. */
export function editorWorkspaceId({ storage }: Pick<Host, 'storage'>): string {
  return folderNameOf('workspace', storage?.workspace ?? '');
}

/** A window and a run on the same single folder are one workspace. A `.code-workspace` file is another. */
export function workspaceIdOf({ folders, settings }: Workspace, host: Pick<Host, 'storage'>): string {
  const hasWorkspaceFile = settings.some(({ pointer }) => pointer[0] === 'settings');
  const [folder] = folders;
  if (folder === undefined || folders.length > 1 || hasWorkspaceFile) return editorWorkspaceId(host);
  const realPath = canonical(folder);
  return folderNameOf(basename(realPath), realPath);
}

export function rulesFileIn(stateFolder: string, workspaceId: string): string {
  return join(stateFolder, 'workspaces', workspaceId, 'rules.json');
}

/** Whether Patchbay has stored anything there. A folder named `projects` alone proves nothing. */
export function holdsState(folder: string): boolean {
  if (existsSync(mirrorFolderIn(folder))) return true;
  try {
    return readdirSync(join(folder, 'projects')).some((name) => /-[0-9a-f]{16}$/.test(name));
  } catch (error) {
    log.debug(`${folder} holds no state`, error);
    return false;
  }
}

/** Where the item of a key is kept. */
export interface Address {
  projects: string[];
  key: string;
}

/**
 * An entry of a folder is kept in that folder's project, under its real path. Anything else, such as a server
 * of the User scope or in process, is kept in every project of the workspace.
 */
export function addressOf(key: string, folders: readonly WorkingFolder[], home: string): Address {
  const everywhere = { projects: [...new Set(folders.map(({ project }) => project))], key };
  const parts = parseJson(key);
  const [path, localFolder, name] = isArray(parts) && parts.length === 3 ? parts : [];
  if (typeof path !== 'string' || typeof localFolder !== 'string') return everywhere;
  if (localFolder !== '') {
    // A server of the Local scope is the same one from every folder and worktree of its project.
    const { project } =
      folders.find(({ path }) => path === localFolder) ?? workingFolderOf(localFolder, home);
    return { projects: [project], key: JSON.stringify([path, project, name]) };
  }
  const [owner] = folders
    .filter((folder) => isAbsolute(path) && isInside(folder.path, path) && basename(path) !== '.claude.json')
    .sort((a, b) => b.path.length - a.path.length);
  if (!owner) {
    // The `.mcp.json` of a folder above has the address that it has with that folder open.
    const above = basename(path) === '.mcp.json' && isAbsolute(path) ? canonical(dirname(path)) : undefined;
    const below =
      above && folders.find(({ root, realPath }) => isInside(root, path) && isInside(above, realPath));
    if (!below) return everywhere;
    return { projects: [below.project], key: JSON.stringify([join(above, '.mcp.json'), '', name]) };
  }
  // The file's own links are not followed: a repository could point one at an entry that is approved elsewhere.
  const realPath = join(owner.realPath, relative(owner.path, path));
  return { projects: [owner.project], key: JSON.stringify([realPath, '', name]) };
}
