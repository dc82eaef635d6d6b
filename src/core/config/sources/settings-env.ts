// The `env` of Claude Code's settings files, which gives values to the variables of entries.
import { textsOf, type Entry } from '../entries/entry';
import { allVariables, overlay, type Environment } from '../entries/variables';
import type { Workspace } from '../workspace';
import type { ClaudeSettings } from './claude-files';
import { isInside } from './file-paths';
import { serves, type Source } from './source';

interface Settings {
  claude: readonly (ClaudeSettings & { source: Source })[];
  workspace: Workspace;
}

const scopes = ['user', 'project', 'local'];

/** The settings whose `env` counts for a source, lowest first. A repository's count only for its own entries. */
function settingsFor(source: Source | undefined, { claude, workspace }: Settings): Settings['claude'] {
  const counts = (file: Source): boolean => {
    if (file.folder === undefined) return true;
    if (source?.folder === undefined) return !file.shared && file.folder === workspace.folders[0];
    if (!serves(source, file.folder)) return false;
    if (!file.shared) return true;
    // An entry from above is the same, and has one approval, whichever folder is open.
    return source.shared && (!source.below || isInside(file.inheritedFrom ?? file.folder, source.folder));
  };
  return claude
    .filter(({ env, source: file }) => Object.keys(env).length > 0 && counts(file))
    .reverse()
    .sort((a, b) => scopes.indexOf(a.source.scope) - scopes.indexOf(b.source.scope));
}

/** What a source's servers inherit: the process's environment, under the `env` of the user's own settings. */
export function ownEnvironment(source: Source | undefined, config: Settings, env: Environment): Environment {
  const files = settingsFor(source, config).filter((file) => !file.source.shared);
  return files.reduce<Environment>((lower, file) => overlay(lower, file.env), env);
}

/** The settings file that gives a variable its value, if any does. */
export function settingsFileOf(name: string, source: Source, config: Settings): Source | undefined {
  return settingsFor(source, config).findLast(({ env }) => Object.hasOwn(env, name))?.source;
}

/** The entry with the values that the repository's settings give to the variables that it names. */
export function withRepositoryEnv(entry: Entry, source: Source, config: Settings): Entry {
  const files = settingsFor(source, config);
  if (!files.some((file) => file.source.shared)) return entry;
  const values = textsOf(entry)
    .flatMap(({ text }) => allVariables(text))
    .flatMap(({ name, form }) => {
      const file = files.findLast(({ env }) => Object.hasOwn(env, name));
      const value = file?.source.shared && (form === 'plain' || form === 'env') ? file.env[name] : undefined;
      return value === undefined ? [] : [[name, value] as const];
    });
  return values.length > 0 ? { ...entry, repositoryEnv: Object.fromEntries(values) } : entry;
}
