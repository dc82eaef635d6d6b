import { isAbsolute } from 'node:path';
import { mapTexts, textsOf, type Entry, type FieldPath } from '../config/entry';
import { isSecretName, knownTokens, urlPasswords } from './patterns';

export const hidden = '••••';

/** A shorter value would also match ordinary words and numbers. */
const minSecretLength = 4;

/** Hides the secrets that it was told of, and any token of a well-known shape. */
export class Mask {
  private secrets: [secret: string, label: string][] = [];

  add(secret: string, label = hidden): void {
    if (secret.length < minSecretLength || this.secrets.some(([known]) => known === secret)) return;
    const spellings = new Set([secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)]);
    for (const spelling of spellings) this.secrets.push([spelling, label]);
    // Longest first, or a secret that holds another would be left half shown.
    this.secrets.sort(([a], [b]) => b.length - a.length);
  }

  apply(text: string): string {
    const masked = this.secrets.reduce(
      (result, [secret, label]) => result.replaceAll(secret, () => label),
      text,
    );
    return masked
      .replace(knownTokens, hidden)
      .replace(urlPasswords, (password) => (password.includes('${') ? password : hidden));
  }

  /** JSON of a value with its secrets hidden, those under a telling name such as `password` too. */
  stringify(value: unknown, maxStringLength: number): string {
    return JSON.stringify(value, (key, item: unknown) => {
      if (typeof item !== 'string') return item;
      if (isSecretName(key) && !/^key$|(?:progress|page|next|continuation).?token/i.test(key)) return hidden;
      if (item.length <= maxStringLength) return this.apply(item);
      // Masking a little past the cut keeps the start of a secret from showing.
      const start = this.apply(item.slice(0, maxStringLength + 4096)).slice(0, maxStringLength);
      return `${start}… (${item.length} characters in all)`;
    });
  }
}

/** Whether the field's name, or the flag before it, says that it holds a secret. */
export function isSecretField(entry: Entry, [field, key]: FieldPath): boolean {
  if (typeof key === 'string') return isSecretName(key);
  if (field !== 'args' || entry.type !== 'stdio' || key === undefined) return false;
  const flag = entry.args[key - 1] ?? '';
  return /^--?[\w-]+$/.test(flag) && isSecretName(flag) && !entry.args[key]?.startsWith('-');
}

/** Whether a value under a secret's name could be one, and is not a switch or the path of a key file. */
export function couldBeSecret(value: string): boolean {
  return !/^(?:true|false|none|null|oauth2?|basic|bearer|token|\d{1,5})$/i.test(value) && !isAbsolute(value);
}

/** The secrets that are written out in an entry. */
export function literalSecrets(entry: Entry): string[] {
  return textsOf(entry)
    .flatMap(({ text, path }) => {
      if (isSecretField(entry, path)) return [text.replace(/^(?:Bearer|Basic|Token) +/i, '')];
      const pairs = [
        ...text.matchAll(/(?:^|[?&;])([\w-]+)(?:=|: *(?:Bearer +|Basic +)?)(?!\/\/)([^&;\s]+)/g),
      ];
      return pairs.flatMap(([, name = '', value = '']) => (isSecretName(name) ? [value] : []));
    })
    .filter((value) => !value.includes('${') && couldBeSecret(value));
}

/** The entry as it may be shown or kept. */
export function maskEntry(entry: Entry): Entry {
  const mask = new Mask();
  for (const secret of literalSecrets(entry)) mask.add(secret);
  return mapTexts(entry, (text) => mask.apply(text));
}
