import { join, resolve } from 'node:path';
import { distinct, stringsOf } from '../../json';
import type { Settings, SettingsLevel } from '../settings';
import type { Machine, Workspace } from '../workspace';
import { isEditorRuleSource } from './editor-rules';
import { isInside, isSamePath } from './file-paths';
import { gitRootOf, projectOf } from './project';
import type { Source } from './source';

export type WritableScope = 'local' | 'project' | 'user';

const pointer = ['mcpServers'];

function claudeStatePath({ home, env }: Machine): string {
  return join(env.CLAUDE_CONFIG_DIR || home, '.claude.json');
}

export function userSettingsPath({ home, env }: Machine): string {
  return join(env.CLAUDE_CONFIG_DIR || join(home, '.claude'), 'settings.json');
}

export function localSettingsPath(folder: string): string {
  return join(folder, '.claude', 'settings.local.json');
}

export function sharedSettingsPath(folder: string): string {
  return join(folder, '.claude', 'settings.json');
}

/**
 * The keys that a project can have in `.claude.json`, first the one to write. On Windows, Claude Code takes the drive's
 * letter as its terminal or editor gave it, and some of its releases keep the backslashes.
 */
export function projectKeys(project: string): [string, ...string[]] {
  if (!/^(?:[a-z]:|\\\\)/i.test(project)) return [project];
  const withDrive = (path: string, change: (drive: string) => string): string =>
    path.replace(/^[a-z]:/i, change);
  const slashed = project.replaceAll('\\', '/');
  const usual = withDrive(slashed, (drive) => drive.toUpperCase());
  const all = [slashed, project.replaceAll('/', '\\')].flatMap((path) => [
    withDrive(path, (drive) => drive.toUpperCase()),
    withDrive(path, (drive) => drive.toLowerCase()),
  ]);
  return [usual, ...new Set(all.filter((key) => key !== usual))];
}

const projectPointer = (key: string): string[] => ['projects', key, ...pointer];

/** In strict mode only what the user named gives servers. */
export function givesServers(source: Source, { strictConfig }: Settings): boolean {
  const { scope, format, inheritedFrom } = source;
  if (format === 'workspace-rules' || isEditorRuleSource(source) || inheritedFrom !== undefined) return false;
  return !strictConfig || scope === 'explicit';
}

/** Where Claude Code reads the servers of a scope. */
export function sourceFor(scope: WritableScope, folder: string, machine: Machine): Source {
  if (scope === 'project') {
    return { format: 'mcp-json', scope, path: join(folder, '.mcp.json'), pointer, folder, shared: true };
  }
  const state = { format: 'claude-state', scope, path: claudeStatePath(machine), shared: false } as const;
  if (scope === 'user') return { ...state, pointer };
  return { ...state, pointer: projectPointer(projectKeys(gitRootOf(folder) ?? folder)[0]), folder };
}

export function settingsSource({ path, pointer, folder, shared }: SettingsLevel): Source {
  return {
    format: 'editor-settings',
    scope: 'explicit',
    path,
    pointer: [...pointer, 'patchbay.servers'],
    folder,
    shared,
  };
}

function namedFiles(level: SettingsLevel, { folders }: Workspace, { home }: Machine): Source[] {
  return stringsOf(level.values.configFiles).map((written) => {
    const path = resolve(
      level.folder ?? folders[0] ?? home,
      written.replace(/^~(?=[\\/])/, () => home),
    );
    // A file in the workspace comes with the repository, even when the user's own settings name it.
    const folder = folders.find((candidate) => isInside(candidate, path)) ?? level.folder;
    return {
      format: 'mcp-json',
      scope: 'explicit',
      path,
      pointer,
      folder,
      shared: level.shared || folder !== undefined,
    };
  });
}

/** The two settings files in the `.claude` folder of `owner`, as the workspace folder `folder` reads them. */
function settingsFiles(owner: string, folder: string): { local: Source; project: Source } {
  const file = { format: 'claude-settings', pointer, folder, shared: true } as const;
  return {
    local: { ...file, scope: 'local', path: localSettingsPath(owner) },
    project: { ...file, scope: 'project', path: sharedSettingsPath(owner) },
  };
}

function statesFor(project: string, folder: string, machine: Machine): Source[] {
  const local = sourceFor('local', folder, machine);
  return projectKeys(project).map((key) => ({ ...local, pointer: projectPointer(key) }));
}

/** Where `.claude.json` keeps a folder's servers of the Local scope. A worktree also has those of its main checkout. */
export function localScopeSources(folder: string, machine: Machine): Source[] {
  const { root, main } = projectOf(folder, machine.home);
  return [gitRootOf(folder) ?? folder, ...(main === root ? [] : [main])].flatMap((project) =>
    statesFor(project, folder, machine),
  );
}

/** A workspace folder's own sources, and then those of its project: up to the git root, and in the main checkout. */
function folderSources(folder: string, machine: Machine): Source[] {
  const { root, parents, main } = projectOf(folder, machine.home);
  const own = settingsFiles(folder, folder);
  const inherited = (source: Source, inheritedFrom: string): Source => ({ ...source, inheritedFrom });
  const sources = [
    ...localScopeSources(folder, machine),
    own.local,
    sourceFor('project', folder, machine),
    own.project,
    ...[folder, ...parents].flatMap((owner) =>
      [...statesFor(owner, folder, machine), ...Object.values(settingsFiles(owner, folder))].map((source) =>
        inherited(source, owner),
      ),
    ),
    inherited(settingsFiles(main, folder).local, root),
  ];
  return distinct(sources, ({ path, pointer }) => [path, pointer]);
}

/** The `.mcp.json` of each folder between the workspace's and their git roots, once each, and the nearest first. */
function sourcesAbove(folders: readonly string[], machine: Machine): Source[] {
  const below = new Map<string, string[]>();
  for (const folder of folders) {
    for (const parent of projectOf(folder, machine.home).parents)
      if (!folders.some((open) => isSamePath(open, parent)))
        below.set(parent, [...(below.get(parent) ?? []), folder]);
  }
  return [...below]
    .sort(([a], [b]) => b.length - a.length)
    .map(([parent, within]) => ({ ...sourceFor('project', parent, machine), below: within }));
}

/** Whether inherited settings are in the place where the user keeps their own for the whole project. */
export function isProjectPrivate({ path, folder }: Source, { home }: Pick<Machine, 'home'>): boolean {
  if (folder === undefined) return false;
  const { root, main } = projectOf(folder, home);
  return [root, main].map(localSettingsPath).includes(path);
}

/** Every source but the user's private rules, highest first. A `settings.local.json` is listed as shared: only git can say otherwise. */
export function listSources(workspace: Workspace, machine: Machine): Source[] {
  const levels = workspace.settings.toReversed();
  const userSettings = userSettingsPath(machine);
  const sources: Source[] = [
    ...levels.map(settingsSource),
    ...levels.flatMap((level) => namedFiles(level, workspace, machine)),
    ...workspace.folders.flatMap((folder) => folderSources(folder, machine)),
    ...sourcesAbove(workspace.folders, machine),
    sourceFor('user', machine.home, machine),
    { format: 'claude-settings', scope: 'user', path: userSettings, pointer, shared: false },
  ];
  // With the home folder open, its `.claude/settings.json` is the user's file and not a project's.
  return sources
    .filter((source) => source.path !== userSettings || source.scope === 'user')
    .filter(
      ({ format }) => !workspace.readsOnlyRules || (format !== 'mcp-json' && format !== 'claude-state'),
    );
}
