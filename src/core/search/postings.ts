import { WEIGHTS } from './weights';

interface Posting {
  /** Positions in the index. */
  tools: number[];
  strengths: number[];
}

const NO_TOOLS: Posting = { tools: [], strengths: [] };

/** BM25's term frequency saturation: grows from 0 towards 1 as a term occurs more often in a tool. */
export function strength(frequency: number): number {
  return frequency / (frequency + WEIGHTS.saturation);
}

/** The inverted index: for each term, the tools that have it. */
export class Postings {
  private readonly byTerm = new Map<string, Posting>();
  private toolCount = 0;

  addTool(frequencies: ReadonlyMap<string, number>): void {
    for (const [term, frequency] of frequencies) {
      let posting = this.byTerm.get(term);
      if (!posting) this.byTerm.set(term, (posting = { tools: [], strengths: [] }));
      posting.tools.push(this.toolCount);
      posting.strengths.push(strength(frequency));
    }
    this.toolCount++;
  }

  has(term: string): boolean {
    return this.byTerm.has(term);
  }

  get(term: string): Posting {
    return this.byTerm.get(term) ?? NO_TOOLS;
  }

  terms(): Iterable<string> {
    return this.byTerm.keys();
  }

  /** BM25's inverse document frequency. */
  rarity(term: string): number {
    const count = this.get(term).tools.length;
    return Math.log(1 + (this.toolCount - count + 0.5) / (count + 0.5));
  }
}
