import { intentOfTool, type Intent } from './intent';
import { schemaText } from './schema-text';
import { isStopWord, stem, termsOf } from './terms';
import { WEIGHTS } from './weights';
import { splitWords } from './words';

export interface Searchable {
  server: string;
  name: string;
  fullName: string;
  title?: string;
  description?: string;
  inputSchema: object;
}

/** What the ranking knows about one tool. It depends on no other tool, so it is reused when the index is rebuilt. */
export interface Profile {
  /** Occurrences of each term, weighted by field. */
  frequencies: ReadonlyMap<string, number>;
  nameTerms: readonly string[];
  /** The terms of the name and the summary in their order, to find phrases in. */
  sequence: readonly string[];
  intent: Intent;
}

// These bound the time that one tool takes, and so the longest stretch without yielding.
const MAX_NAME = 200;
const MAX_SUMMARY = 300;
const MAX_TEXT = 3000;

const SENTENCE_END = /[.!?]\s|[。！？]|\n\s*\n/;
/** "Do not use this to delete files" must not make a tool match "delete files". */
const DISCLAIMER = /\b(?:not (?:for|use)|(?:never|don't) use|does not|instead of)\b[^.;\n]*/gi;
const TYPICAL_LENGTH = { summary: 10, details: 30, parameterNames: 6, parameterDetails: 40 };

const profiles = new WeakMap<Searchable, Profile>();

export function profileOf(tool: Searchable): Profile {
  let profile = profiles.get(tool);
  if (!profile) profiles.set(tool, (profile = analyse(tool)));
  return profile;
}

function analyse(tool: Searchable): Profile {
  const description = (tool.description ?? '').slice(0, MAX_TEXT).trim();
  const summaryEnd = endOfSummary(description);
  const summary = splitWords(`${tool.title?.slice(0, MAX_NAME) ?? ''} ${description.slice(0, summaryEnd)}`);
  const details = splitWords(description.slice(summaryEnd).replace(DISCLAIMER, ' '));
  const parameters = schemaText(tool.inputSchema);

  const name = splitWords(tool.name.slice(0, MAX_NAME));
  const nameParts = splitCompounds(name, [...summary, ...details]);
  const nameTerms = termsOf(nameParts);
  const summaryTerms = termsOf(summary);

  const frequencies = new Map<string, number>();
  const count = (terms: Iterable<string>, weight: number): void => {
    for (const term of terms) frequencies.set(term, (frequencies.get(term) ?? 0) + weight);
  };
  const countText = (field: keyof typeof TYPICAL_LENGTH, terms: string[]): void => {
    const { lengthPenalty } = WEIGHTS;
    count(
      terms,
      WEIGHTS[field] / (1 - lengthPenalty + (lengthPenalty * terms.length) / TYPICAL_LENGTH[field]),
    );
  };
  // A name keeps its stop words, for tools such as `about` or `who_am_i`.
  count(new Set([...nameTerms, ...termsOf(name), ...name.filter(isStopWord)]), WEIGHTS.name);
  count(termsOf(splitWords(tool.server.slice(0, MAX_NAME))), WEIGHTS.server);
  countText('summary', summaryTerms);
  countText('details', termsOf(details));
  countText('parameterNames', termsOf(splitWords(parameters.names.slice(0, MAX_TEXT))));
  countText('parameterDetails', termsOf(splitWords(parameters.details.slice(0, MAX_TEXT))));

  return {
    frequencies,
    nameTerms: [...new Set(nameTerms)],
    sequence: [...nameTerms, '', ...summaryTerms],
    intent: intentOfTool(nameParts, summary),
  };
}

/** The first sentence, or as many of its words as fit. */
function endOfSummary(description: string): number {
  const sentenceEnd = description.slice(0, MAX_SUMMARY).search(SENTENCE_END);
  if (sentenceEnd >= 0) return sentenceEnd;
  const space = description.length > MAX_SUMMARY ? description.lastIndexOf(' ', MAX_SUMMARY) : -1;
  return space > 0 ? space : MAX_SUMMARY;
}

/** `pullrequest` becomes two words when the tool's own description writes "pull request". */
function splitCompounds(name: readonly string[], prose: readonly string[]): string[] {
  return name.flatMap((word) => {
    for (const [index, first] of prose.entries()) {
      if (first.length < 3 || first.length > word.length - 3 || !word.startsWith(first)) continue;
      const rest = word.slice(first.length);
      if (stem(rest) === stem(prose[index + 1] ?? '')) return [first, rest];
    }
    return word;
  });
}
