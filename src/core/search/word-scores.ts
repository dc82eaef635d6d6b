import type { Postings } from './postings';
import type { Query } from './query';

/** Sums, for each position, the best score that it was offered for each concept. */
class Tally {
  readonly totals: Float64Array;
  private readonly best: Float64Array;

  constructor(size: number) {
    this.totals = new Float64Array(size);
    this.best = new Float64Array(size);
  }

  nextConcept(): void {
    this.best.fill(0);
  }

  offer(position: number, score: number): void {
    const gain = score - (this.best[position] ?? 0);
    if (gain <= 0) return;
    this.best[position] = score;
    this.totals[position] = (this.totals[position] ?? 0) + gain;
  }
}

/** BM25F scores by position. A server's score sums, for each query word, the best match among its tools. */
export function scoreWords(
  query: Query,
  postings: Postings,
  serverOfTool: readonly number[],
  serverCount: number,
): { tools: Float64Array; servers: Float64Array } {
  const byTool = new Tally(serverOfTool.length);
  const byServer = new Tally(serverCount);
  for (const interpretations of query.concepts) {
    byTool.nextConcept();
    byServer.nextConcept();
    for (const { term, weight } of interpretations) {
      const { tools, strengths } = postings.get(term);
      for (let at = 0; at < tools.length; at++) {
        const tool = tools[at] ?? 0;
        const score = weight * (strengths[at] ?? 0);
        byTool.offer(tool, score);
        byServer.offer(serverOfTool[tool] ?? 0, score);
      }
    }
  }
  return { tools: byTool.totals, servers: byServer.totals };
}

/** The positions of the highest scores above zero, best first. Ties keep their order. */
export function highest(scores: Float64Array, count: number): number[] {
  const byScore = (a: number, b: number): number => (scores[b] ?? 0) - (scores[a] ?? 0);
  let top: number[] = [];
  let floor = 0;
  for (let position = 0; position < scores.length; position++) {
    if ((scores[position] ?? 0) <= floor) continue;
    top.push(position);
    if (top.length < 2 * count) continue;
    top = top.sort(byScore).slice(0, count);
    floor = scores[top.at(-1) ?? 0] ?? 0;
  }
  return top.sort(byScore).slice(0, count);
}
