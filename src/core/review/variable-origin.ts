import type { Definition } from '../config/entries/definition';
import { lookUpVariable, type VariableReference } from '../config/entries/variables';
import { settingsFileOf } from '../config/sources/settings-env';
import { variableScopeOf } from '../config/variable-scope';
import { labelOf } from '../permissions/rules';
import type { Patchbay } from '../service/patchbay';

type Needs = Pick<Patchbay, 'config' | 'host' | 'values'>;

const origins = {
  stored: 'comes from the value that you stored for this entry',
  'env-file': 'comes from the entry\'s "envFile"',
  place: 'is filled in by Patchbay',
  environment: 'comes from your environment',
  guarded: 'reads as empty, since this credential is never sent to a remote server',
  default: 'is not set, so its default is used',
};

/** Where a variable's value comes from, as the rest of a sentence that starts with its name. It never gives the value. */
export function originOf(
  variable: VariableReference,
  owner: Omit<Definition, 'hides'>,
  { values, config, host }: Needs,
): string {
  if (values.find(owner, variable.name)) return origins.stored;
  const found = lookUpVariable(variable, variableScopeOf(owner, config.current, host));
  const file = found?.origin === 'environment' && settingsFileOf(variable.name, owner.source, config.current);
  if (file) return `comes from "env" in ${labelOf(file, config.current.workspace.folders)}`;
  return found ? origins[found.origin] : 'is not set, so you are asked for it when the server starts';
}
