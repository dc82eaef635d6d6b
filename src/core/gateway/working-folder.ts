import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { projectOf } from '../config/sources/project';
import { localSettingsPath, sharedSettingsPath } from '../config/sources/sources';
import { canonical } from '../storage/layout';

export interface ServedFolders {
  /** Those to read without a window. */
  workspace: [string, ...string[]];
  /** A window has the same servers and restrictions if it has all the folders of one of these. Real paths, the best first. */
  attachable: string[][];
}

/** An agent may work in any folder of a project, and reads the nearest `.mcp.json` from there up to the root. */
export function servedFoldersOf(folder: string, home: string): ServedFolders {
  const { root, parents } = projectOf(folder, home);
  const way = [folder, ...parents];
  const withServers = way.find((each) => existsSync(join(each, '.mcp.json')));
  const main = withServers ?? root;
  const hasRules = (each: string): boolean =>
    [localSettingsPath(each), sharedSettingsPath(each), join(each, '.vscode', 'settings.json')].some(
      existsSync,
    );
  const nearest = way.find((each) => each === main || hasRules(each)) ?? main;
  const workspace: ServedFolders['workspace'] = nearest === main ? [main] : [main, nearest];
  // A window reads `.mcp.json` only in its own folders.
  const attachable = withServers ? [workspace] : way.slice(0, way.indexOf(nearest) + 1).map((each) => [each]);
  return { workspace, attachable: attachable.map((folders) => folders.map(canonical)) };
}
