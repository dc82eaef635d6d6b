import { stemmer } from 'stemmer';
import { lazy } from '../lazy';
import { translateChinese } from './chinese';
import { characterPairs, isUnspaced, splitWords } from './words';

const stopWords = lazy(
  () =>
    new Set(
      splitWords(`a about all also am an and any are as at be been being between both but by can could did do
        does e each etc for from g had has have how i if in into is it its may me might must my no not of on
        onto or our please s should so some such t than that the their them then there these they this those
        through to us use using via want was we were what when where whether which while who why will with
        within would you your`),
    ),
);

/** Words that Porter's rules would merge with an unrelated word, or keep apart from their own forms. */
const OWN_STEMS = new Map([
  ['news', 'news'],
  ['settings', 'setting'],
  ['setting', 'setting'],
  ['general', 'general'],
  ['generic', 'generic'],
  ['analysis', 'analyz'],
  ['analyse', 'analyz'],
  ['creation', 'creat'],
  ['conversion', 'convert'],
  ['indices', 'index'],
  ['statuses', 'statu'],
]);

// Longer words are hashes or encoded data, and the stemmer's patterns are not linear.
const LONGEST_STEMMED = 32;
const MAX_CACHED_STEMS = 30_000;
const stems = new Map<string, string>();

export function isStopWord(word: string): boolean {
  return stopWords().has(word);
}

export function stem(word: string): string {
  if (word.length > LONGEST_STEMMED) return word;
  let result = stems.get(word);
  if (result === undefined) {
    if (stems.size >= MAX_CACHED_STEMS) stems.clear();
    result = OWN_STEMS.get(word) ?? stemmer(word);
    stems.set(word, result);
  }
  return result;
}

/** The forms under which words are indexed and looked up, in their order. */
export function termsOf(words: readonly string[]): string[] {
  const terms: string[] = [];
  for (const word of words) {
    if (isUnspaced(word)) terms.push(...characterPairs(word), ...translateChinese(word).map(stem));
    else if (!isStopWord(word)) terms.push(stem(word));
  }
  return terms;
}
