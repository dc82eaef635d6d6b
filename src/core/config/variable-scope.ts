import { resolve } from 'node:path';
import type { Config } from './assemble';
import { placesOf, type Definition } from './entries/definition';
import type { Entry } from './entries/entry';
import { peekAtEnvFile } from './entries/env-file';
import {
  expandVariables,
  overlay,
  type Environment,
  type Places,
  type VariableScope,
} from './entries/variables';
import { ownEnvironment, withRepositoryEnv } from './sources/settings-env';
import type { Machine } from './workspace';

/** Where an entry's variables get their values, but for the stored ones. `env` is the user's own environment. */
export function scopeOfEntry(entry: Entry | undefined, places: Places, env: Environment): VariableScope {
  const remote = entry !== undefined && entry.type !== 'stdio';
  const scope = { places, env: overlay(env, entry?.repositoryEnv), remote };
  if (entry?.type !== 'stdio' || entry.envFile === undefined) return scope;
  return { ...scope, envFile: peekAtEnvFile(resolve(places.folder, expandVariables(entry.envFile, scope))) };
}

/** The same for an entry of a source, which need not be saved yet. */
export function variableScopeOf(
  { source, entry }: Pick<Definition, 'source' | 'entry'>,
  config: Config,
  { home, env }: Machine,
  places = placesOf(source, config.workspace.folders, home),
): VariableScope {
  const complete = entry && withRepositoryEnv(entry, source, config);
  const scope = scopeOfEntry(complete, places, ownEnvironment(source, config, env));
  return entry?.envFileValues ? { ...scope, envFile: { ...scope.envFile, ...entry.envFileValues } } : scope;
}
