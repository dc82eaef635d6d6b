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

const editorSettings = (folder: string): string => join(folder, '.vscode', 'settings.json');

/** An agent may work in any folder of a project. The folder of the nearest `.mcp.json` is read as if it were open. */
export function servedFoldersOf(folder: string, home: string): ServedFolders {
  const { root, parents } = projectOf(folder, home);
  const way = [folder, ...parents];
  const withServers = way.find((each) => existsSync(join(each, '.mcp.json')));
  const main = withServers ?? root;
  const hasRules = (each: string): boolean =>
    [localSettingsPath(each), sharedSettingsPath(each), editorSettings(each)].some(existsSync);
  const nearest = way.find((each) => each === main || hasRules(each)) ?? main;
  const workspace: ServedFolders['workspace'] = nearest === main ? [main] : [main, nearest];
  const windows = way.slice(0, way.indexOf(nearest) + 1);
  // A window has the servers of the folders above it, but not their editor settings.
  const losesRules = (window: string): boolean =>
    way
      .slice(way.indexOf(window) + 1, way.indexOf(main) + 1)
      .some((each) => existsSync(editorSettings(each)));
  const attachable = withServers
    ? [workspace, ...windows.filter((each) => !losesRules(each)).map((each) => [each])]
    : windows.map((each) => [each]);
  return { workspace, attachable: attachable.map((folders) => folders.map(canonical)) };
}
