import { fit } from './multiplier';
import { Postings, strength } from './postings';
import { profileOf, type Profile, type Searchable } from './profile';
import { parseQuery, type Interpretation } from './query';
import { WEIGHTS } from './weights';
import { highest, scoreWords } from './word-scores';

interface Candidate {
  position: number;
  /** What each concept of the query adds to the score. */
  parts: number[];
  fit: number;
}

// Neither depends on the limit, so that a longer list begins with the shorter one.
const SHORTLIST = 30;
const VARIED_RESULTS = 5;

/** Ranks tools in two passes: a cheap word score for all of them, then a finer score for a shortlist. */
export class Ranking {
  private readonly postings = new Postings();
  private readonly profiles: Profile[] = [];
  private readonly servers = new Map<string, number>();
  private readonly serverOfTool: number[] = [];

  add(tool: Searchable): void {
    const profile = profileOf(tool);
    const server = this.servers.get(tool.server) ?? this.servers.size;
    this.servers.set(tool.server, server);
    this.serverOfTool.push(server);
    this.profiles.push(profile);
    this.postings.addTool(profile.frequencies);
  }

  /** The positions at which the best tools were added: `count` or more, if so many match. */
  rank(text: string, count: number): number[] {
    const query = parseQuery(text, this.postings);
    const scores = scoreWords(query, this.postings, this.serverOfTool, this.servers.size);
    const bestServer = scores.servers.reduce((most, score) => Math.max(most, score), 0);
    const positions = highest(scores.tools, Math.max(SHORTLIST, count));

    const shortlist = positions.slice(0, SHORTLIST).flatMap((position) => {
      const profile = this.profiles[position];
      if (!profile) return [];
      const serverFit = (scores.servers[this.serverOfTool[position] ?? 0] ?? 0) / bestServer;
      const parts = query.concepts.map((interpretations) => bestInterpretation(interpretations, profile));
      return { position, parts, fit: fit(query, profile, serverFit, this.postings) };
    });
    return [...withVariety(shortlist), ...positions.slice(SHORTLIST)];
  }
}

function bestInterpretation(interpretations: readonly Interpretation[], { frequencies }: Profile): number {
  let best = 0;
  for (const { term, weight } of interpretations)
    best = Math.max(best, weight * strength(frequencies.get(term) ?? 0));
  return best;
}

/** Query words that a higher result already matches count for less, so that a query for two things finds both. */
function withVariety(candidates: readonly Candidate[]): number[] {
  const chosen: number[] = [];
  const rest = candidates.map((candidate) => ({ candidate, score: 0 }));
  let answered: number[] = [];
  while (chosen.length < VARIED_RESULTS) {
    for (const item of rest) item.score = scoreAfter(answered, item.candidate);
    const best = rest.sort((a, b) => b.score - a.score).shift()?.candidate;
    if (!best) break;
    chosen.push(best.position);
    answered = best.parts.map((part, concept) => Math.max(part, answered[concept] ?? 0));
  }
  return [...chosen, ...rest.map(({ candidate }) => candidate.position)];
}

function scoreAfter(answered: readonly number[], candidate: Candidate): number {
  const words = candidate.parts.reduce(
    (sum, part, concept) => sum + part - WEIGHTS.alreadyAnswered * Math.min(part, answered[concept] ?? 0),
    0,
  );
  return words * candidate.fit;
}
