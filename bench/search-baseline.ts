import type { Searchable } from '../src/core/search/profile';
import type { Search } from './search-data';

const K1 = 1.2;
const B = 0.75;

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** Textbook BM25 over name and description, with an inverted index whose scores are computed in advance. */
export function plainBm25(tools: Searchable[]): Search {
  const documents = tools.map(({ name, description = '' }) => wordsOf(`${name} ${description}`));
  const meanLength = documents.reduce((sum, words) => sum + words.length, 0) / documents.length;
  const postings = new Map<string, { tool: number; score: number }[]>();
  documents.forEach((words, tool) => {
    const counts = new Map<string, number>();
    for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
    for (const [word, count] of counts) {
      const posting = postings.get(word) ?? [];
      posting.push({
        tool,
        score: (count * (K1 + 1)) / (count + K1 * (1 - B + (B * words.length) / meanLength)),
      });
      postings.set(word, posting);
    }
  });

  return (query, limit) => {
    const scores = new Map<number, number>();
    for (const word of wordsOf(query)) {
      const posting = postings.get(word) ?? [];
      const rarity = Math.log(1 + (tools.length - posting.length + 0.5) / (posting.length + 0.5));
      for (const { tool, score } of posting) scores.set(tool, (scores.get(tool) ?? 0) + rarity * score);
    }
    return [...scores]
      .sort((a, b) => b[1] - a[1])
      .slice(0, limit)
      .flatMap(([tool]) => tools[tool] ?? []);
  };
}
