// What an `envFile` puts into an entry of the repository decides what runs, so it is approved with the entry.
import { looksGenerated } from '../secrets/find';
import { isSecretName } from '../secrets/patterns';
import type { Config } from './assemble';
import { placesOf, type Definition } from './entries/definition';
import { textsOf, type Entry, type FieldPath, type StdioEntry } from './entries/entry';
import {
  allVariables,
  expandVariables,
  lookUpVariable,
  type Environment,
  type VariableReference,
  type VariableScope,
} from './entries/variables';
import { ownEnvironment } from './sources/settings-env';
import { scopeOfEntry } from './variable-scope';
import type { Machine } from './workspace';

interface Text {
  text: string;
  path: FieldPath;
}

/** Whether it only hands the server a token, or a variable under its own name, as the file does by itself. */
function isHandedOn({ name }: VariableReference, value: string, { text, path: [field, key] }: Text): boolean {
  if (field !== 'env') return false;
  const isOwnName = key === name && [`\${${name}}`, `\${env:${name}}`].includes(text);
  return isOwnName || isSecretName(name) || isSecretName(String(key)) || looksGenerated(value);
}

/** What the file may give to one text of an entry that needs approval. */
export function approvedValuesFor(entry: Entry, text: Text, file: Environment): Environment {
  const handedOn = allVariables(text.text).flatMap((variable) => {
    const value = file[variable.name];
    return typeof value === 'string' && isHandedOn(variable, value, text)
      ? [[variable.name, value] as const]
      : [];
  });
  return { ...Object.fromEntries(handedOn), ...entry.envFileValues };
}

/** Values that change nothing are left out, so that an approval of the entry's text alone holds. */
function withValuesIn(entry: StdioEntry, scope: VariableScope): Entry {
  const values = textsOf(entry).flatMap((text) => {
    if (text.path[0] === 'envFile') return [];
    const without = { ...scope, envFile: approvedValuesFor(entry, text, scope.envFile ?? {}) };
    if (expandVariables(text.text, scope) === expandVariables(text.text, without)) return [];
    return allVariables(text.text).flatMap((variable) => {
      const found = lookUpVariable(variable, scope);
      const counts = found?.origin === 'env-file' && !isHandedOn(variable, found.value, text);
      return counts ? [[variable.name, found.value] as const] : [];
    });
  });
  return values.length > 0 ? { ...entry, envFileValues: Object.fromEntries(values) } : entry;
}

/** The definition with the values that its `envFile` gives now. `storedFor` names the variables that have a stored value. */
export function withEnvFileValues(
  definition: Definition,
  config: Config,
  { home, env }: Machine,
  storedFor: (definition: Definition) => string[],
): Definition {
  const { source, entry } = definition;
  const { trusted, folders } = config.workspace;
  if (!trusted || !source.shared || entry?.type !== 'stdio' || entry.envFile === undefined) return definition;
  if (!textsOf(entry).some(({ text, path }) => path[0] !== 'envFile' && text.includes('${')))
    return definition;

  const written = { ...entry };
  delete written.envFileValues;
  const scope = scopeOfEntry(written, placesOf(source, folders, home), ownEnvironment(source, config, env));
  // It matters only that a stored value wins, and not what it is.
  const stored = new Map(storedFor(definition).map((name) => [name, `\${${name}}`]));
  return {
    ...definition,
    entry: withValuesIn(written, { ...scope, stored }),
    withoutOverrides: withValuesIn(written, { ...scope, env: entry.repositoryEnv ?? {} }),
  };
}
