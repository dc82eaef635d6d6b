import { lazy } from '../lazy';

// Scripts that are written without spaces, or that glue particles to their words.
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}`;
const anyWord = lazy(
  () => new RegExp(String.raw`[${UNSPACED}]+|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}])+`, 'gu'),
);
const startsUnspaced = lazy(() => new RegExp(`^[${UNSPACED}]`, 'u'));
const ASCII_WORD = /[a-z0-9]+/g;
const NOT_ASCII = /[^\0-\x7f]/;
const ACCENT = /[\u0300-\u036f]/g;
// The second branch leaves "URLs" whole.
const CAMEL_HUMP = /(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g;

/** Letters that Unicode does not take apart into a base and an accent. */
const BASE_LETTERS: Record<string, string> = { đ: 'd', ø: 'o', ł: 'l', ı: 'i', ß: 'ss', æ: 'ae', œ: 'oe' };

/** Lower-case words without accents. A run of Chinese or the like stays in one piece. */
export function splitWords(text: string): string[] {
  if (!NOT_ASCII.test(text)) return text.replace(CAMEL_HUMP, ' ').toLowerCase().match(ASCII_WORD) ?? [];
  const folded = text
    .normalize('NFKD')
    .replace(ACCENT, '')
    .normalize('NFC')
    .replace(CAMEL_HUMP, ' ')
    .toLowerCase()
    .replace(/[đøłıßæœ]/g, (letter) => BASE_LETTERS[letter] ?? letter);
  return folded.match(anyWord()) ?? [];
}

export function isUnspaced(word: string): boolean {
  return word.charCodeAt(0) > 0x7f && startsUnspaced().test(word);
}

/** Overlapping pairs find a word wherever it starts, which a dictionary's guess at the boundaries does not. */
export function characterPairs(run: string): string[] {
  const characters = Array.from(run);
  if (characters.length === 1) return characters;
  return characters.slice(1).map((character, index) => `${characters[index] ?? ''}${character}`);
}
