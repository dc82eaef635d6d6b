import type { Config } from '../config/assemble';
import { placesOf, type Definition } from '../config/entries/definition';
import { expandVariables, type Places, type VariableScope } from '../config/entries/variables';
import { ownEnvironment } from '../config/sources/settings-env';
import { scopeOfEntry } from '../config/variable-scope';
import type { Machine } from '../config/workspace';
import { isSecretName } from '../secrets/patterns';
import { resolveFrom } from './server-call';

/** In an untrusted folder even the user's own `npx` or `python -m` would pick up the repository's code. */
export function launchPlacesOf({ source }: Pick<Definition, 'source'>, config: Config, home: string): Places {
  const { folders, trusted } = config.workspace;
  return trusted ? placesOf(source, folders, home) : placesOf({ ...source, folder: undefined }, [], home);
}

/** For paths that are shown and stored. The user's secrets stay out of them, and so read as unset. */
export function publicScopeOf(
  { source, entry }: Pick<Definition, 'source' | 'entry'>,
  config: Config,
  machine: Machine,
  places: Places,
): VariableScope {
  const own = ownEnvironment(source, config, machine.env);
  const env = new Proxy(own, {
    get: (_, name) => (typeof name === 'string' && !isSecretName(name) ? own[name] : undefined),
  });
  const scope = scopeOfEntry(entry, places, env);
  return source.shared ? { ...scope, envFile: entry?.envFileValues } : scope;
}

/** A variable that is unset stays as written. */
export function pathIn(scope: VariableScope, written: string): string {
  const { folder, home } = scope.places;
  return resolveFrom(folder, expandVariables(written, scope), home);
}
