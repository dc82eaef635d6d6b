import { fullName, possibleForms, possibleIds } from '../catalog/names';
import { normaliseName } from '../config/entries/names';
import type { RulePattern } from './rule';
import { compileWildcard } from './wildcard';

export interface NamedServer {
  name: string;
  prefix: string;
  definition?: { source: { folder?: string } };
}

interface NamedTool {
  name: string;
  fullName: string;
}

/** The full names by which rules can mean one tool. */
export interface ToolSpellings {
  allowing: string[];
  restricting: string[];
  /** With the tag that it has beside a namesake. These count only where a rule spells them out. */
  shifted: string[];
}

/** What a rule names of one server: all of it, with its resources, prompts and instructions, or some tools. */
export type Coverage = 'server' | { patterns: string[]; covers: (tool: ToolSpellings) => boolean };

function anyWildcard(patterns: readonly string[]): (name: string) => boolean {
  const tests = patterns.map(compileWildcard);
  const [only] = tests;
  return only && tests.length === 1 ? only : (name) => tests.some((fits) => fits(name));
}

const unique = (names: string[]): string[] => [...new Set(names)];

/**
 * The spellings by which a rule can name a server. Its prefix shifts as namesakes come and go: `my.db` loses
 * `my_db` to a server of that very name, and `db-api` becomes `db` when the other folder's `db` is removed.
 * So a restriction holds under each name that the server could have, and an allow rule only under those it has.
 */
export class ServerSpellings {
  private readonly allowing: string[];
  private readonly restricting: string[];
  /** These count only where a rule spells them out, or `mcp__*prod*` would cover all servers of a folder `prod`. */
  private readonly shifted: string[];

  constructor(private readonly server: NamedServer) {
    const { name, prefix, definition } = server;
    this.allowing = unique([prefix, name]);
    this.restricting = unique([prefix, name, normaliseName(name)]);
    this.shifted = unique(possibleIds(name, definition?.source.folder).flatMap(possibleForms)).filter(
      (form) => !this.restricting.includes(form),
    );
  }

  /** Each name under which a restriction holds. */
  get all(): string[] {
    return [...this.restricting, ...this.shifted];
  }

  ofTool({ name, fullName: full }: NamedTool): ToolSpellings {
    const suffix = full.slice(fullName(this.server.prefix, '').length);
    if (suffix === name && normaliseName(name) === name && this.restricting.length === 1) {
      const only = [full];
      return { allowing: only, restricting: only, shifted: [] };
    }
    const combined = (servers: string[], tools: string[]): string[] =>
      servers.flatMap((server) => unique(tools).map((tool) => fullName(server, tool)));
    return {
      allowing: combined(this.allowing, [suffix, name]),
      restricting: combined(this.restricting, [suffix, name, normaliseName(name)]),
      shifted: normaliseName(name) === name ? [] : combined(this.restricting, possibleForms(name)),
    };
  }

  /** Undefined when the rule can name nothing of this server. */
  coverageOf(rule: RulePattern): Coverage | undefined {
    const { list, names } = rule;
    if (list === 'allow') {
      if (this.allowing.some((each) => names === `mcp__${each}` || names === fullName(each, '*')))
        return 'server';
      if (!this.allowing.some((each) => names.startsWith(fullName(each, '')))) return undefined;
      const fits = anyWildcard([names]);
      return { patterns: [names], covers: (tool) => tool.allowing.some(fits) };
    }
    const patterns = this.restrictionPatterns(names);
    if (patterns.length === 0) return undefined;
    const fits = anyWildcard(patterns);
    const isWhole = (each: string): boolean =>
      fits(`mcp__${each}`) || (names.endsWith('*') && fits(fullName(each, '')));
    if (this.restricting.some(isWhole)) return 'server';
    const isSpelledOut = !names.slice(names.lastIndexOf('__')).includes('*');
    return {
      patterns,
      covers: (tool) => tool.restricting.some(fits) || (isSpelledOut && tool.shifted.some(fits)),
    };
  }

  private restrictionPatterns(names: string): string[] {
    const star = names.indexOf('*');
    // What stands between `mcp__` and the first wildcard must agree with a spelling, as far as both go.
    const start = names.slice('mcp__'.length, star === -1 ? undefined : star);
    const patterns = this.restricting.some((each) => start.startsWith(each) || each.startsWith(start))
      ? [names]
      : [];
    for (const each of this.shifted) {
      if (start.startsWith(each))
        patterns.push(`mcp__${this.server.prefix}${names.slice(`mcp__${each}`.length)}`);
    }
    return patterns;
  }
}
