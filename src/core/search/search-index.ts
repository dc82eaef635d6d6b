import { setImmediate } from 'node:timers/promises';
import type { Searchable } from './profile';
import { Ranking } from './ranking';

const SLICE_MS = 4;
const MAX_QUERY = 1000;

/** Finds tools by name or by keywords, in a list that is fixed when the index is built. */
export class SearchIndex<T extends Searchable> {
  private readonly ranking = new Ranking();
  private readonly byName = new Map<string, Set<T>>();

  private constructor(private readonly tools: readonly T[]) {}

  /** Yields to the event loop as it goes. A tool object that an earlier index held is not analysed again. */
  static async build<T extends Searchable>(tools: readonly T[]): Promise<SearchIndex<T>> {
    const index = new SearchIndex([...tools]);
    let sliceStart = performance.now();
    for (const tool of index.tools) {
      index.add(tool);
      if (performance.now() - sliceStart < SLICE_MS) continue;
      await setImmediate();
      sliceStart = performance.now();
    }
    return index;
  }

  /** Best first. An exact name always leads. */
  search(query: string, limit: number, isWanted: (tool: T) => boolean = () => true): T[] {
    const text = query.trim();
    const count = Math.floor(limit);
    if (text === '' || !(count > 0)) return [];
    const unwanted = this.tools.reduce((sum, tool) => sum + Number(!isWanted(tool)), 0);
    const ranked = this.ranking
      .rank(text.slice(0, MAX_QUERY), count + unwanted)
      .flatMap((position) => this.tools[position] ?? []);
    return [...new Set([...this.named(text), ...ranked])].filter(isWanted).slice(0, count);
  }

  private add(tool: T): void {
    this.ranking.add(tool);
    for (const name of namesOf(tool)) {
      const key = name.trim().toLowerCase();
      this.byName.set(key, (this.byName.get(key) ?? new Set<T>()).add(tool));
    }
  }

  /**
   * The tools with this name. A match in letter case comes first, and among those the least ambiguous form of the
   * name.
   */
  private named(name: string): T[] {
    const precedence = (tool: T): number => {
      const forms = namesOf(tool);
      return forms.includes(name) ? forms.indexOf(name) : forms.length;
    };
    return [...(this.byName.get(name.toLowerCase()) ?? [])].sort((a, b) => precedence(a) - precedence(b));
  }
}

function namesOf({ server, name, fullName }: Searchable): string[] {
  return [fullName, `${server}/${name}`, name, `${server}_${name}`];
}
