import type { Entry } from '../config/entries/entry';
import { fingerprint } from '../json';
import { findEntrySecrets } from './find';

/**
 * A hash of the secrets in each field that has any, such as `args` or `env.TOKEN`. Approvals store these only to
 * show later which secret changed. No decision depends on them.
 */
export function secretFingerprints(entry: Entry): Record<string, string> {
  const byField = new Map<string, string[]>();
  for (const { path, text } of findEntrySecrets(entry)) {
    const field = path.filter((step) => typeof step === 'string').join('.');
    byField.set(field, [...(byField.get(field) ?? []), text]);
  }
  return Object.fromEntries([...byField].map(([field, texts]) => [field, fingerprint([field, texts])]));
}
