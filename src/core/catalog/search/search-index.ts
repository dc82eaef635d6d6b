import { characterPairs, isUnspaced, splitWords } from './words';

export interface Searchable {
  server: string;
  name: string;
  fullName: string;
  title?: string;
  description?: string;
  inputSchema: object;
}

export class SearchIndex<T extends Searchable> {
  private constructor(private readonly tools: readonly T[]) {}

  static build<T extends Searchable>(tools: readonly T[]): Promise<SearchIndex<T>> {
    return Promise.resolve(new SearchIndex(tools));
  }

  search(query: string, limit: number): T[] {
    const terms = splitWords(query).flatMap((word) => (isUnspaced(word) ? characterPairs(word) : word));
    return this.tools
      .map((tool) => {
        const text = splitWords(`${tool.fullName} ${tool.description ?? ''}`).join(' ');
        const exact = [tool.name, tool.fullName].includes(query) ? terms.length : 0;
        return { tool, score: exact + terms.filter((term) => text.includes(term)).length };
      })
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score)
      .slice(0, limit)
      .map(({ tool }) => tool);
  }
}
