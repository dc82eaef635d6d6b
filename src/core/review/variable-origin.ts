import { placesOf, type Definition } from '../config/entries/definition';
import { lookUpVariable, type VariableReference } from '../config/entries/variables';
import type { Patchbay } from '../service/patchbay';

type Needs = Pick<Patchbay, 'config' | 'host' | 'values'>;

const origins = {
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
  if (values.find(owner, variable.name)) return 'comes from the value that you stored for this entry';
  const places = placesOf(owner.source, config.current.workspace.folders, host.home);
  const remote = owner.entry !== undefined && owner.entry.type !== 'stdio';
  const found = lookUpVariable(variable, { places, env: host.env, remote });
  return found ? origins[found.origin] : 'is not set, so you are asked for it when the server starts';
}
