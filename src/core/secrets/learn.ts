import { entryKey, type Definition } from '../config/entries/definition';
import { textsOf, type Entry, type FieldPath } from '../config/entries/entry';
import { allVariables, type Environment } from '../config/entries/variables';
import { couldBeSecret, findEntrySecrets, findSecretsIn, looksGenerated } from './find';
import type { Mask } from './mask';
import { isSecretName, namesPlainFact } from './patterns';
import { hidden } from './redact';

type Owner = Pick<Definition, 'source' | 'name'>;

/**
 * The names that hint at a variable's content: its own name, and that of the key or flag that it is the value of.
 */
function namesOf(variable: string, entry: Entry, [field, step]: FieldPath): string[] {
  const flag = entry.type === 'stdio' && field === 'args' ? entry.args[Number(step) - 1] : undefined;
  return [variable, typeof step === 'string' ? step : flag?.startsWith('-') ? flag : ''];
}

/** Tells the mask of the secrets that are written out in an entry. */
export function learnLiterals(mask: Mask, owner: Owner, entry: Entry): void {
  for (const { text } of findEntrySecrets(entry)) mask.add(text, hidden, { owner: entryKey(owner) });
}

/** Tells the mask of each stored value that an entry uses, and of the secrets that it takes from the environment. */
export function learnVariables(
  mask: Mask,
  owner: Owner,
  entry: Entry,
  env: Environment,
  stored: ReadonlyMap<string, string> = new Map(),
): void {
  for (const { text, path } of textsOf(entry)) {
    for (const { name, form } of allVariables(text)) {
      const value = stored.get(name) ?? (form === 'plain' || form === 'env' ? env[name] : undefined);
      if (typeof value !== 'string') continue;
      const hasSecretName = namesOf(name, entry, path).some(
        (label) => isSecretName(label) && (!namesPlainFact(label) || looksGenerated(value)),
      );
      if (!stored.has(name) && !((hasSecretName || path[0] === 'headers') && couldBeSecret(value))) continue;
      // A value such as "main" for ${BRANCH} is stored too, and may well be a part of some tool's name.
      const isWord = !hasSecretName && /^[A-Z]?[a-z]{1,11}$/.test(value);
      mask.add(value, `\${${name}}`, { owner: entryKey(owner), isWord });
      for (const part of findSecretsIn({ text: value }))
        mask.add(part.text, hidden, { owner: entryKey(owner) });
    }
  }
}

/**
 * Tells the mask of secrets before their servers start, since another server's call can carry one.
 * Give it no entry that awaits approval: a repository could name any text as a secret, to hide it in the history.
 */
export function learnAhead(mask: Mask, definitions: readonly Definition[], env: Environment): void {
  for (const { entry, ...owner } of definitions) {
    if (!entry) continue;
    learnVariables(mask, owner, entry, env);
    for (const { text, isLikely } of findEntrySecrets(entry))
      if (isLikely) mask.add(text, hidden, { owner: entryKey(owner) });
  }
}

/** Tells the mask of each variable that is named like a secret. An agent's servers and its terminal get them all. */
export function learnEnvironment(mask: Mask, env: Environment): void {
  for (const [name, value] of Object.entries(env)) {
    if (value === undefined || !isSecretName(name) || !couldBeSecret(value)) continue;
    if (!namesPlainFact(name) || looksGenerated(value)) mask.add(value, `\${${name}}`);
  }
}
