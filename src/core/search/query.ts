import { intentOfQuery, type Intent } from './intent';
import type { Postings } from './postings';
import { synonymsOf } from './synonyms';
import { isStopWord, stem, termsOf } from './terms';
import { WEIGHTS } from './weights';
import { isUnspaced, splitWords } from './words';

/** One way to find a word of the query in the index. */
export interface Interpretation {
  term: string;
  weight: number;
}

export interface Query {
  /** For each distinct word, its interpretations. A tool scores by the best one, so synonyms never add up. */
  concepts: readonly (readonly Interpretation[])[];
  /** For each interpretation's term, how close it is to the word that was written, up to 1. */
  closeness: ReadonlyMap<string, number>;
  /** For each term, those that directly follow it. */
  followers: ReadonlyMap<string, readonly string[]>;
  intent: Intent;
}

/** For each term of the query, the terms that may stand for it and their closeness. */
type Alternatives = Map<string, Map<string, number>>;

/** Paths, URLs, quotations and placeholders are more likely a tool's arguments than a description of the tool. */
const LITERAL = /<[^<>]*>|"[^"]*"|\{[^{}]*\}|(?<!\S)(?:https?:\/|~|\.{0,2})\/\S+/g;
const MAX_TERMS = 64;
const MAX_COMPLETIONS = 100;
const SHORTEST_PART = 3;
const LONGEST_COMPOUND = 24;

export function parseQuery(text: string, postings: Postings): Query {
  const words = splitWords(text);
  const meaningful = termsOf(words);
  const terms = meaningful.length > 0 ? meaningful : words;
  const prose = splitWords(text.replace(LITERAL, ' '));
  const proseTerms = termsOf(prose);

  const alternatives = withSynonyms([...terms, ...words.flatMap((word) => splitCompound(word, postings))]);
  addJoinedWords(alternatives, words, postings);
  addCompletions(alternatives, words, postings);

  const concepts: Interpretation[][] = [];
  const closeness = new Map<string, number>();
  for (const [written, others] of alternatives) {
    const emphasis = emphasisOf(written, proseTerms);
    const synonyms = synonymsOf(written);
    // All synonyms get the weight of the most common one. Otherwise "show" would favour whichever of "get" and
    // "list" is rarer.
    const shared = Math.min(...[written, ...synonyms].map((term) => postings.rarity(term)));
    const interpretations: Interpretation[] = [];
    for (const [term, near] of others) {
      if (!postings.has(term)) continue;
      const rarity = synonyms.includes(term)
        ? shared
        : Math.min(postings.rarity(term), postings.rarity(written));
      interpretations.push({ term, weight: emphasis * near * rarity });
      closeness.set(term, Math.max(near, closeness.get(term) ?? 0));
    }
    if (interpretations.length > 0) concepts.push(interpretations);
  }
  return { concepts, closeness, followers: followersIn(terms), intent: intentOfQuery(prose) };
}

/** Early and repeated words weigh more, since a request names what it wants first and repeats what matters. */
function emphasisOf(term: string, prose: readonly string[]): number {
  const uses = prose.filter((other) => other === term).length;
  if (uses === 0) return WEIGHTS.literal;
  const lateness = prose.lastIndexOf(term) / prose.length;
  return (1 + WEIGHTS.repetition * Math.log2(uses)) * (1 - (1 - WEIGHTS.lastWord) * lateness);
}

function withSynonyms(terms: readonly string[]): Alternatives {
  const alternatives: Alternatives = new Map();
  for (const term of [...new Set(terms)].slice(0, MAX_TERMS)) {
    const others = new Map([[term, 1]]);
    for (const synonym of synonymsOf(term)) others.set(synonym, WEIGHTS.synonym);
    alternatives.set(term, others);
  }
  return alternatives;
}

/** The terms of `readfile`, where the catalogue knows both halves but not the whole. */
function splitCompound(word: string, postings: Postings): string[] {
  if (word.length > LONGEST_COMPOUND || isStopWord(word) || postings.has(stem(word))) return [];
  for (let cut = word.length - SHORTEST_PART; cut >= SHORTEST_PART; cut--) {
    const parts = [stem(word.slice(0, cut)), stem(word.slice(cut))];
    if (parts.every((part) => postings.has(part))) return parts;
  }
  return [];
}

/** Lets "time zone" find `timezone`. */
function addJoinedWords(alternatives: Alternatives, words: readonly string[], postings: Postings): void {
  for (const [index, word] of words.entries()) {
    const next = words[index + 1];
    if (next === undefined || isStopWord(word)) continue;
    const joined = stem(word + next);
    if (joined === stem(word) || !postings.has(joined)) continue;
    for (const part of [word, next]) alternatives.get(stem(part))?.set(joined, WEIGHTS.compound);
  }
}

/** If no tool has the last word, treats it as a prefix that is still being typed. */
function addCompletions(alternatives: Alternatives, words: readonly string[], postings: Postings): void {
  const word = words.at(-1) ?? '';
  const written = isStopWord(word) ? word : stem(word);
  const others = alternatives.get(written);
  if (!others || postings.has(written)) return;
  const anywhere = isUnspaced(word);
  const completions: string[] = [];
  for (const term of postings.terms()) {
    if (anywhere ? term.includes(word) : completes(word, term)) completions.push(term);
  }
  completions.sort((a, b) => a.length - b.length);
  for (const term of completions.slice(0, MAX_COMPLETIONS)) others.set(term, WEIGHTS.completion);
}

function completes(word: string, term: string): boolean {
  if (term.length >= word.length) return term.startsWith(word);
  // The index holds stems, and "configura" has already run past "configur".
  return term.length >= Math.max(5, word.length - 4) && word.startsWith(term);
}

function followersIn(terms: readonly string[]): Map<string, string[]> {
  const followers = new Map<string, string[]>();
  for (const [index, term] of terms.entries()) {
    const next = terms[index + 1];
    if (next !== undefined) followers.set(term, [...(followers.get(term) ?? []), next]);
  }
  return followers;
}
