import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { parseEnv } from 'node:util';
import type { Definition } from '../config/entries/definition';
import { destinationOf, mapTexts, textsOf, type Entry, type StdioEntry } from '../config/entries/entry';
import {
  findVariables,
  lookUpVariable,
  replaceVariables,
  type Environment,
  type Places,
} from '../config/entries/variables';
import { errorKindOf } from '../errors';
import { log } from '../log';
import { learnLiterals, learnVariables } from '../secrets/learn';
import { maskEntry, type Mask } from '../secrets/mask';
import { variablesIn } from '../secrets/stored-value';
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
  const { places, env, values, mask, user, signal } = context;
  const remote = entry.type !== 'stdio';
  const stored = await readStoredValues(owner, entry, context);

  for (const { text, path } of textsOf(entry)) {
    for (const variable of findVariables(text)) {
      const { name } = variable;
      if (stored.has(name) || lookUpVariable(variable, { places, env, remote })) continue;
      const value =
        (await reclaimValue(owner, entry, name, context)) ??
        (await user?.askValue?.(owner.name, name, signal));
      if (value === undefined) {
        const message = `\${${name}} is not set. Export it, give it a stored value, or write a default as \${${name}:-value}.`;
        throw new Failure(message, { field: path, needs: 'value' });
      }
      await values.store(owner, entry, name, value);
      stored.set(name, value);
    }
  }
  learnVariables(mask, owner, entry, env, stored);
  learnLiterals(mask, owner, entry);

  const expanded = mapTexts(entry, (text) =>
    replaceVariables(
      text,
      (variable) => stored.get(variable.name) ?? lookUpVariable(variable, { places, env, remote })?.value,
    ),
  );
  const ready = expanded.type === 'stdio' ? await withEnvFile(expanded, places) : expanded;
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
      after: destinationOf(maskEntry(entry)),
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
    after: destinationOf(maskEntry(entry)),
  };
  if (!(await user?.confirmDestination?.(change, signal))) return undefined;
  await values.rebind(stored, owner, entry);
  return values.read(stored);
}

async function withEnvFile(entry: StdioEntry, { folder }: Places): Promise<StdioEntry> {
  if (entry.envFile === undefined) return entry;
  const path = resolve(folder, entry.envFile);
  const content = await readFile(path).catch((error: unknown) => {
    log.debug(`The "envFile" ${path} cannot be read`, errorKindOf(error));
    throw new Failure(`The file ${path} cannot be read. Create it, or remove "envFile".`, {
      field: ['envFile'],
    });
  });
  const fromFile = Object.entries(parseEnv(new TextDecoder().decode(content))).map(
    ([name, value]) => [name, String(value)] as const,
  );
  return { ...entry, env: { ...Object.fromEntries(fromFile), ...entry.env } };
}
