import { findSecretsIn, type LabelledText, type Secret } from '../secrets/find';

/** The secrets of a text that are worth a warning. Of two that overlap, the first found is kept. */
export function findSecrets(holder: LabelledText): Secret[] {
  const secrets: Secret[] = [];
  for (const secret of findSecretsIn(holder)) {
    const end = secret.index + secret.text.length;
    const overlaps = (other: Secret): boolean =>
      other.index < end && secret.index < other.index + other.text.length;
    if (secret.isLikely && !secrets.some(overlaps)) secrets.push(secret);
  }
  return secrets;
}
