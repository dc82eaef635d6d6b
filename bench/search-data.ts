import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Searchable } from '../src/core/search/profile';
import { sharedData } from '../test/support/shared-data';

export interface LabelledQuery {
  query: string;
  group: string;
  relevant: string[];
  needs?: string[][];
}

export type Search = (query: string, limit: number) => Searchable[];

const folder = join(sharedData, 'tool-search');
export const hasSearchData = existsSync(folder);

export function readTools(set: string): Searchable[] {
  const tools: Omit<Searchable, 'fullName'>[] = JSON.parse(
    readFileSync(join(folder, set, 'tools.json'), 'utf8'),
  );
  return tools.map((tool) => ({ ...tool, fullName: `mcp__${tool.server}__${tool.name}` }));
}

export function readQueries(set: string): LabelledQuery[] {
  const lines = readFileSync(join(folder, set, 'queries.jsonl'), 'utf8')
    .trim()
    .split('\n');
  return lines.map((line) => JSON.parse(line));
}

/** A third of the groups, which tuning must not look at. Whole groups, since their queries are near copies. */
export function isHeldOut({ group }: LabelledQuery): boolean {
  return createHash('sha256').update(group).digest().readUInt8() % 3 === 0;
}

function idsOf(tools: Searchable[]): string[] {
  return tools.map(({ server, name }) => `${server}/${name}`);
}

function meanPercent(shares: number[]): number {
  return (100 * shares.reduce((sum, share) => sum + share, 0)) / shares.length;
}

export function hitRate(search: Search, queries: LabelledQuery[], limit: number): number {
  return meanPercent(
    queries.map(({ query, relevant }) =>
      Number(idsOf(search(query, limit)).some((id) => relevant.includes(id))),
    ),
  );
}

/** The share of a task's needs that the pooled results of its searches meet, averaged over tasks. */
export function coverage(search: Search, queries: LabelledQuery[], limit: number): number {
  return meanPercent(
    [...new Set(queries.map(({ group }) => group))].map((group) => {
      const task = queries.filter((query) => query.group === group);
      const pool = new Set(task.flatMap(({ query }) => idsOf(search(query, limit))));
      const needs = task[0]?.needs ?? [];
      return needs.filter((need) => need.some((id) => pool.has(id))).length / needs.length;
    }),
  );
}
