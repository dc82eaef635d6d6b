import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { Host, Workspace } from '../host';
import { stringsOf } from '../json';
import type { Settings, SettingsLevel } from './settings';
import type { Source } from './source';

type Machine = Pick<Host, 'home' | 'env'>;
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

export function gitRootOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return folder === dirname(folder) ? undefined : gitRootOf(dirname(folder));
}

/** The key of a folder under `projects` in `.claude.json`: its git root, else itself, with forward slashes. */
function projectKey(folder: string): string {
  const key = gitRootOf(folder) ?? folder;
  return key.replaceAll(sep, '/').replace(/^[a-z]:/, (drive) => drive.toUpperCase());
}

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** On Windows, one path has many spellings. */
export function isSamePath(a: string, b: string): boolean {
  return a === b || relative(a, b) === '';
}

/** In strict mode only what the user named gives servers. */
export function givesServers({ scope }: Source, { strictConfig }: Settings): boolean {
  return !strictConfig || scope === 'explicit';
}

/** Where Claude Code reads the servers of a scope. */
export function sourceFor(scope: WritableScope, folder: string, machine: Machine): Source {
  if (scope === 'project') {
    return { format: 'mcp-json', scope, path: join(folder, '.mcp.json'), pointer, folder, shared: true };
  }
  const state = { format: 'claude-state', scope, path: claudeStatePath(machine), shared: false } as const;
  if (scope === 'user') return { ...state, pointer };
  return { ...state, pointer: ['projects', projectKey(folder), ...pointer], folder };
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

/** Every source, highest first. A `settings.local.json` is listed as shared: only git can say otherwise. */
export function listSources(workspace: Workspace, machine: Machine): Source[] {
  const levels = workspace.settings.toReversed();
  const claudeSettings = { format: 'claude-settings', pointer } as const;
  const userSettings = userSettingsPath(machine);
  const sources: Source[] = [
    ...levels.map(settingsSource),
    ...levels.flatMap((level) => namedFiles(level, workspace, machine)),
    ...workspace.folders.flatMap((folder): Source[] => [
      sourceFor('local', folder, machine),
      { ...claudeSettings, scope: 'local', path: localSettingsPath(folder), folder, shared: true },
      sourceFor('project', folder, machine),
      {
        ...claudeSettings,
        scope: 'project',
        path: join(folder, '.claude', 'settings.json'),
        folder,
        shared: true,
      },
    ]),
    sourceFor('user', machine.home, machine),
    { ...claudeSettings, scope: 'user', path: userSettings, shared: false },
  ];
  // With the home folder open, its `.claude/settings.json` is the user's file and not a project's.
  return sources.filter((source) => source.path !== userSettings || source.scope === 'user');
}
