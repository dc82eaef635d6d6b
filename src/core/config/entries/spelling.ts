import { distance } from 'fastest-levenshtein';

/** Removes letter case and separators, so that `headers_helper` and `headersHelper` compare equal. */
export function fold(word: string): string {
  return word.toLowerCase().replace(/[-_\s]/g, '');
}

/** The candidate that the word is most likely a typo of, if any is close enough. */
export function nearest<Word extends string>(word: string, candidates: readonly Word[]): Word | undefined {
  const folded = fold(word);
  let best: Word | undefined;
  let bestCost = folded.length > 5 ? 3 : 2;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - folded.length) > 2) continue;
    const target = fold(candidate);
    const cost = isSwap(folded, target) ? 1 : distance(folded, target);
    if (cost < bestCost) [best, bestCost] = [candidate, cost];
  }
  return best;
}

function isSwap(word: string, target: string): boolean {
  if (word.length !== target.length) return false;
  let at = 0;
  while (at < word.length && word[at] === target[at]) at++;
  return word.slice(0, at) + word.charAt(at + 1) + word.charAt(at) + word.slice(at + 2) === target;
}
