import type { Intent } from './intent';
import type { Postings } from './postings';
import type { Profile } from './profile';
import type { Query } from './query';
import { synonymsOf } from './synonyms';
import { WEIGHTS } from './weights';

/**
 * A score multiplier near 1, for signals that word counts miss. `serverFit` is 1 for the server that matches best.
 */
export function fit(query: Query, profile: Profile, serverFit: number, postings: Postings): number {
  return (
    (1 + WEIGHTS.serverFit * serverFit) *
    (1 + WEIGHTS.nameCoverage * nameCoverage(query, profile, postings)) *
    (1 + WEIGHTS.phrase * Math.log2(1 + sharedPairs(query, profile))) *
    intentFit(query.intent, profile.intent)
  );
}

/** The share of the tool's name that the query asked for, so that `read_file` beats `read_media_file`. */
function nameCoverage({ closeness }: Query, { nameTerms }: Profile, postings: Postings): number {
  let asked = 0;
  let whole = 0;
  for (const term of nameTerms) {
    const rarity = postings.rarity(term);
    whole += rarity;
    asked += rarity * (closeness.get(term) ?? 0);
  }
  return whole === 0 ? 0 : asked / whole;
}

function sharedPairs({ followers }: Query, { sequence }: Profile): number {
  const pairs = new Set<string>();
  sequence.forEach((term, index) => {
    const next = sequence[index + 1] ?? '';
    if (followers.get(term)?.includes(next)) pairs.add(`${term} ${next}`);
  });
  return pairs.size;
}

function intentFit(asked: Intent, offered: Intent): number {
  let factor = 1;
  if (offered.actions.some((action) => asked.actions.includes(action))) factor += WEIGHTS.sameAction;
  if (isSameThing(asked.subject, offered.subject)) factor += WEIGHTS.sameSubject;
  if (offered.number && asked.actions.includes('read')) {
    factor += offered.number === asked.number ? WEIGHTS.sameNumber : -WEIGHTS.sameNumber;
  }
  return factor;
}

function isSameThing(asked: string | undefined, offered: string | undefined): boolean {
  if (!asked || !offered) return false;
  return asked === offered || synonymsOf(asked).includes(offered);
}
