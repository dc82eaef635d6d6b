import { SearchIndex } from '../src/core/search/search-index';
import { type Searchable } from '../src/core/search/profile';
import { definitionTokens, estimateTokens } from '../src/core/catalog/tokens';
import { interleave, median, report } from './measure';
import { plainBm25 } from './search-baseline';
import {
  coverage,
  hasSearchData,
  hitRate,
  isHeldOut,
  type LabelledQuery,
  readQueries,
  readTools,
  type Search,
} from './search-data';

async function measureIndexing(label: string, tools: Searchable[]): Promise<SearchIndex<Searchable>> {
  globalThis.gc?.();
  const start = performance.now();
  let lastTurn = start;
  let longest = 0;
  const turn = (): void => {
    const now = performance.now();
    longest = Math.max(longest, now - lastTurn);
    lastTurn = now;
    next = setImmediate(turn);
  };
  let next = setImmediate(turn);
  const index = await SearchIndex.build(tools);
  clearImmediate(next);
  const end = performance.now();
  report(`longest block while indexing, ${label}, ms`, Math.max(longest, end - lastTurn), {
    atMost: 50,
    detail: `${Math.round(end - start)} ms in all`,
  });
  return index;
}

function measureQuality(search: Search, baseline: Search): void {
  const tasks = readQueries('livemcpbench');
  const prompts = readQueries('azure-mcp');
  const figures: [string, number, LabelledQuery[], (search: Search, queries: LabelledQuery[]) => number][] = [
    ['Coverage@5', 60, tasks, (search, queries) => coverage(search, queries, 5)],
    ['Hit@1', 76, prompts, (search, queries) => hitRate(search, queries, 1)],
    ['Hit@5', 94, prompts, (search, queries) => hitRate(search, queries, 5)],
  ];
  for (const [label, atLeast, queries, score] of figures) {
    const tuned = score(
      search,
      queries.filter((query) => !isHeldOut(query)),
    ).toFixed(1);
    const heldOut = score(search, queries.filter(isHeldOut)).toFixed(1);
    const plain = score(baseline, queries).toFixed(1);
    report(label, score(search, queries), {
      atLeast,
      detail: `tuning part ${tuned}, held-out part ${heldOut}; plain BM25 ${plain}`,
    });
  }
}

async function measureSpeed(search: Search, baseline: Search): Promise<void> {
  const queries = ['livemcpbench', 'azure-mcp'].flatMap(readQueries);
  const { ours, plain } = await interleave(9, {
    ours: () => queries.map(({ query }) => search(query, 5)),
    plain: () => queries.map(({ query }) => baseline(query, 5)),
  });
  const each = (total: number): string => `${(total / queries.length).toFixed(2)} ms`;
  report('query time over plain BM25', ours / plain, {
    atMost: 3,
    detail: `${each(ours)} against ${each(plain)}`,
  });
}

async function measureTokens(tools: Searchable[]): Promise<void> {
  const { countTokens } = await import('gpt-tokenizer/encoding/o200k_base');
  const servers = new Map<string, { estimated: number; real: number }>();
  for (const { server, name, description, inputSchema } of tools) {
    const definition = { name, description, inputSchema };
    const sum = servers.get(server) ?? { estimated: 0, real: 0 };
    sum.estimated += definitionTokens(definition);
    sum.real += countTokens(JSON.stringify(definition));
    servers.set(server, sum);
  }
  const errors = [...servers].map(([server, { estimated, real }]) => ({
    server,
    percent: 100 * Math.abs(estimated / real - 1),
  }));
  const worst = errors.reduce((a, b) => (b.percent > a.percent ? b : a));
  report(`token error on the worst of ${servers.size} servers, %`, worst.percent, {
    atMost: 15,
    detail: worst.server,
  });
  report('token error on the median server, %', median(errors.map(({ percent }) => percent)));

  const result = ''.padEnd(20_000_000, JSON.stringify(tools));
  const { estimate } = await interleave(5, { estimate: () => estimateTokens(result) });
  report('token estimate of 20 million characters, ms', estimate);
}

if (hasSearchData) {
  const tools = ['livemcpbench', 'azure-mcp', 'distractors'].flatMap(readTools);
  const index = await measureIndexing(`${tools.length} tools, cold`, tools);
  await measureIndexing('the same tools again', tools);
  const description = Buffer.from('Reads a file. 获取城市天气 '.repeat(500_000)).toString();
  await measureIndexing(
    '50 huge descriptions',
    tools.slice(0, 50).map((tool) => ({ ...tool, description })),
  );

  const search: Search = (query, limit) => index.search(query, limit);
  const baseline = plainBm25(tools);
  measureQuality(search, baseline);
  await measureSpeed(search, baseline);
  await measureTokens(tools);
} else {
  console.log('Skipped: the tool-search data set is not beside the checkout.');
}
