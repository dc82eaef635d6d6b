import type { Entry } from '../config/entries/entry';
import { fingerprint } from '../json';
import { findEntrySecrets } from './find';

/**
 * For each field that holds secrets, such as `args` or `env.TOKEN`, a hash of them. It tells later which
 * secret has changed. Approvals store these for their difference alone: no decision rests on them.
 */
export function secretFingerprints(entry: Entry): Record<string, string> {
  const byField = new Map<string, string[]>();
  for (const { path, text } of findEntrySecrets(entry)) {
    const field = path.filter((step) => typeof step === 'string').join('.');
    byField.set(field, [...(byField.get(field) ?? []), text]);
  }
  return Object.fromEntries([...byField].map(([field, texts]) => [field, fingerprint([field, texts])]));
}
