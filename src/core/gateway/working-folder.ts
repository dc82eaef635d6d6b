import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { projectOf } from '../config/sources/project';
import { localSettingsPath, sharedSettingsPath } from '../config/sources/sources';

export interface ServedFolders {
  /** Those to read without a window. */
  workspace: [string, ...string[]];
  /** A window on any of these has the same servers and restrictions. Real paths, the nearest first. */
  attachable: string[];
}

/** An agent may work in any folder of a project, and reads the nearest `.mcp.json` from there up to the root. */
export function servedFoldersOf(folder: string, home: string): ServedFolders {
  const { root, parents } = projectOf(folder, home);
  const way = [folder, ...parents];
  const main = way.find((each) => existsSync(join(each, '.mcp.json'))) ?? root;
  const hasRules = (each: string): boolean =>
    [localSettingsPath(each), sharedSettingsPath(each), join(each, '.vscode', 'settings.json')].some(
      existsSync,
    );
  const nearest = way.find((each) => each === main || hasRules(each)) ?? main;
  return {
    workspace: nearest === main ? [main] : [main, nearest],
    attachable: way.slice(0, way.indexOf(nearest) + 1).map((each) => realpathSync.native(each)),
  };
}
