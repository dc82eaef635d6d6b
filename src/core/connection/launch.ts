import { resolve } from 'node:path';
import type { Definition } from '../config/entries/definition';
import { mapTexts, textsOf, type Entry, type FieldPath } from '../config/entries/entry';
import { readEnvFile } from '../config/entries/env-file';
import {
  allVariables,
  expandVariables,
  maxVariableDepth,
  overlay,
  unsetVariables,
  type Environment,
  type Places,
  type VariableScope,
} from '../config/entries/variables';
import { approvedValuesFor } from '../config/env-file-values';
import { errorKindOf } from '../errors';
import { log } from '../log';
import { learnLiterals, learnVariables } from '../secrets/learn';
import { maskEntry, type Mask } from '../secrets/mask';
import { boundDestinationOf, variablesIn } from '../secrets/stored-value';
import type { StoredValues } from '../secrets/stored-values';
import { Failure } from './failure';
import type { ServerQuestions } from './server-questions';

export interface LaunchContext {
  places: Places;
  env: Environment;
  values: StoredValues;
  mask: Mask;
  /** Undefined when nobody is there to ask. */
  user: ServerQuestions | undefined;
  /** Withdraws a question that is still open. */
  signal?: AbortSignal;
}

/** The entry with every variable expanded, ready to run. Each secret that goes into it is given to the mask. */
export async function expandEntry(owner: Definition, entry: Entry, context: LaunchContext): Promise<Entry> {
  const { places, values, mask, user, signal } = context;
  const stored = await readStoredValues(owner, entry, context);
  const env = overlay(context.env, entry.repositoryEnv);
  const scope: VariableScope = { stored, places, env, remote: entry.type !== 'stdio' };
  let fromFile: Record<string, string> = {};
  // The file may have changed since the entry was approved.
  const scopeFor = (text: string, path: FieldPath): VariableScope => ({
    ...scope,
    envFile: owner.source.shared ? approvedValuesFor(entry, { text, path }, fromFile) : fromFile,
  });

  const askForUnset = async (text: string, field: FieldPath): Promise<void> => {
    if (allVariables(text).some(({ depth }) => depth === maxVariableDepth))
      throw new Failure(`Variables are nested more than ${maxVariableDepth} deep. Use fewer defaults.`, {
        field,
      });
    for (const { name } of unsetVariables(text, field[0] === 'envFile' ? scope : scopeFor(text, field))) {
      if (stored.has(name)) continue;
      const value =
        (await reclaimValue(owner, entry, name, context)) ??
        (await user?.askValue?.(owner.name, name, signal));
      if (value === undefined) {
        const message = `\${${name}} is not set. Export it, give it a stored value, or write a default as \${${name}:-value}.`;
        throw new Failure(message, { field, needs: 'value' });
      }
      await values.store(owner, entry, name, value);
      stored.set(name, value);
    }
  };
  if (entry.type === 'stdio' && entry.envFile !== undefined) {
    await askForUnset(entry.envFile, ['envFile']);
    // A failure names the file, whose path can hold a stored value.
    learnVariables(mask, owner, entry, env, stored);
    fromFile = await variablesOfFile(resolve(places.folder, expandVariables(entry.envFile, scope)));
  }
  for (const { text, path } of textsOf(entry)) await askForUnset(text, path);
  for (const from of [env, fromFile, entry.envFileValues ?? {}])
    learnVariables(mask, owner, entry, from, stored);
  learnLiterals(mask, owner, entry);

  const expanded = mapTexts(entry, (text, path) => expandVariables(text, scopeFor(text, path)));
  const ready = expanded.type === 'stdio' ? { ...expanded, env: { ...fromFile, ...expanded.env } } : expanded;
  learnLiterals(mask, owner, ready);
  return ready;
}

async function readStoredValues(
  owner: Definition,
  entry: Entry,
  { values, user, signal }: LaunchContext,
): Promise<Map<string, string>> {
  const used = variablesIn(entry);
  if (used.size > 0) await values.settled();
  const wanted = values.list(owner).filter(({ variable }) => used.has(variable));
  const moved = wanted.filter((stored) => !values.isBoundTo(stored, entry));
  if (moved[0]) {
    const variables = moved.map(({ variable }) => variable);
    const change = {
      server: owner.name,
      variables,
      before: moved[0].destination,
      after: boundDestinationOf(maskEntry(entry)),
    };
    if (!(await user?.confirmDestination?.(change, signal))) {
      const field = entry.type === 'stdio' ? 'command' : 'url';
      const message = `The stored value of ${variables.join(', ')} was given to another ${field}. Start the server to confirm the new one, or clear the value.`;
      throw new Failure(message, { field: [field], needs: 'value' });
    }
  }
  const found = new Map<string, string>();
  for (const stored of wanted) {
    const value = await values.read(stored);
    if (value === undefined) continue;
    if (moved.includes(stored)) await values.rebind(stored, owner, entry);
    found.set(stored.variable, value);
  }
  return found;
}

/**
 * Offers to reuse the stored value of a removed entry, since this entry may be that one, renamed and edited at
 * once.
 */
async function reclaimValue(
  owner: Definition,
  entry: Entry,
  variable: string,
  { values, user, signal }: LaunchContext,
): Promise<string | undefined> {
  const stored = values.findLeftBehind(owner, entry, variable);
  if (!stored) return undefined;
  const change = {
    server: owner.name,
    variables: [variable],
    before: `${stored.destination}, in the former entry "${stored.server}"`,
    after: boundDestinationOf(maskEntry(entry)),
  };
  if (!(await user?.confirmDestination?.(change, signal))) return undefined;
  await values.rebind(stored, owner, entry);
  return values.read(stored);
}

async function variablesOfFile(path: string): Promise<Record<string, string>> {
  const field = ['envFile'];
  const variables = await readEnvFile(path).catch((error: unknown) => {
    log.debug(`The "envFile" ${path} cannot be read`, errorKindOf(error));
    throw new Failure(`The file ${path} cannot be read. Create it, or remove "envFile".`, { field });
  });
  if (variables) return variables;
  throw new Failure(`The file ${path} is larger than 1 MB. Check that "envFile" names the right one.`, {
    field,
  });
}
