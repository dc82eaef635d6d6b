import { fullName } from '../catalog/names';
import type { CatalogTool } from '../catalog/tool';
import type { Definition } from '../config/entries/definition';
import type { JsonObject } from '../json';
import { lazy } from '../lazy';
import type { ServerSnapshot } from '../servers/snapshot';
import { Stepwise, type Steps } from '../steps';
import { CallValues } from './call-values';
import { compileCallTest, type CallTest } from './condition';
import type { Decision } from './decision';
import { hasPathArgument } from './paths/path-arguments';
import type { ServerPlaces } from './paths/server-folders';
import { PatternIndex } from './pattern-index';
import { exposureAppliesTo, reaches } from './rule-scope';
import type { Rule } from './rule';
import { ServerSpellings, type Coverage } from './rule-names';
import type { Exposure } from './rules';
import { Shortlist } from './shortlist';
import { entryFilters, exposureFilter, type ToolFilter } from './tool-filters';

/** All that the rules need to know of a server. */
export type RuledServer = Pick<ServerSnapshot, 'key' | 'name' | 'prefix' | 'definition'>;

interface ServerRule {
  rule: Rule;
  coverage: Coverage;
  /** Compiled at the first call that needs it. */
  test?: CallTest;
}

interface SortedRules {
  index: PatternIndex<ServerRule>;
  onWholeServer: Rule | undefined;
}

interface ToolRules {
  /** Deny first, then ask, then allow. */
  rules: ServerRule[];
  /** The first rule that has no condition. */
  unconditional: Rule | undefined;
  /** The refusal of a list that takes it off the offer. */
  hiddenBy: Decision | undefined;
  /** Whether a default in its schema is a text or could hold one, and so could be a path. Set at the first call. */
  mayDefaultToText?: boolean;
  shortlist?: Shortlist<ServerRule>;
}

/** The rules that can concern one server. They are sorted out once, so a call pays only for those on its own tool. */
export class ServerRules {
  /** It is out of date when either of these has changed. */
  readonly prefix: string;
  readonly definition: Definition | undefined;
  private readonly spellings: ServerSpellings;
  private readonly sorted: Stepwise<SortedRules>;
  private readonly filters: ToolFilter[];
  private readonly byTool = new WeakMap<CatalogTool, ToolRules>();
  private readonly places: () => ServerPlaces;

  constructor(
    server: RuledServer,
    {
      rules,
      exposures,
      folders,
    }: { rules: readonly Rule[]; exposures: readonly Exposure[]; folders: readonly string[] },
    findPlaces: () => ServerPlaces,
  ) {
    this.prefix = server.prefix;
    this.definition = server.definition;
    this.places = lazy(findPlaces);
    this.spellings = new ServerSpellings(server);
    this.sorted = new Stepwise(this.sortOut(rules));
    this.filters = [
      ...exposures.filter((each) => exposureAppliesTo(each, server, this.spellings)).map(exposureFilter),
      ...(this.definition ? entryFilters(this.definition, folders) : []),
    ];
  }

  private *sortOut(rules: readonly Rule[]): Steps<SortedRules> {
    const index = new PatternIndex<ServerRule>();
    let onWholeServer: Rule | undefined;
    for (const [position, rule] of rules.entries()) {
      const coverage = reaches(rule, this.definition?.source) ? this.spellings.coverageOf(rule) : undefined;
      if (coverage) index.add({ rule, coverage }, coverage === 'server' ? [] : coverage.patterns);
      if (coverage === 'server' && !rule.condition) onWholeServer ??= rule;
      if (position % 100 === 99) yield;
    }
    return { index, onWholeServer };
  }

  *readAhead(tools: readonly CatalogTool[]): Steps {
    yield* this.sorted.workAhead();
    for (const tool of tools) {
      this.on(tool);
      yield;
    }
  }

  get onWholeServer(): Rule | undefined {
    return this.sorted.value.onWholeServer;
  }

  /** The tool names and globs that its deny rules, ask rules and lists of tools spell out. */
  get toolPatterns(): string[] {
    const ofRules = this.sorted.value.index.items.flatMap(({ rule, coverage }) =>
      rule.list === 'allow' || coverage === 'server' ? [] : rule.names,
    );
    const all = [...ofRules, ...this.filters.flatMap(({ patterns }) => patterns)];
    // An agent also runs a server whose own name has `__` in it.
    const own = fullName(this.prefix, '');
    const toolPartOf = (pattern: string): string =>
      pattern.startsWith(own) ? pattern.slice(own.length) : pattern.replace(/^mcp__.*?__/s, '');
    return [...new Set(all.map(toolPartOf))];
  }

  on(tool: CatalogTool): ToolRules {
    let found = this.byTool.get(tool);
    if (!found) {
      const spellings = this.spellings.ofTool(tool);
      const rules = this.sorted.value.index
        .candidates([...spellings.restricting, ...spellings.shifted])
        .filter(({ coverage }) => coverage === 'server' || coverage.covers(spellings));
      found = {
        rules,
        unconditional: rules.find(({ rule }) => !rule.condition)?.rule,
        hiddenBy: this.filters.find((filter) => !filter.passes(tool))?.refusal,
      };
      this.byTool.set(tool, found);
    }
    return found;
  }

  /** Whether it is on each list of the only tools to offer. */
  isExposed(tool: CatalogTool): boolean {
    return this.filters.every((filter) => !filter.isAllowList || filter.passes(tool));
  }

  valuesOf(args: JsonObject, schema: object): CallValues {
    return new CallValues(args, schema, this.places());
  }

  /** A quick look, which spares most calls the search for paths. */
  mayHoldPath(tool: CatalogTool, args: JsonObject): boolean {
    const found = this.on(tool);
    found.mayDefaultToText ??= /"default":["[{]/.test(JSON.stringify(tool.inputSchema));
    return found.mayDefaultToText || hasPathArgument(args);
  }

  /** The first rule that matches the call. Without arguments, rules on arguments are left aside. `values` saves reading them again. */
  deciding(tool: CatalogTool, args: JsonObject | undefined, values?: CallValues): Rule | undefined {
    const ofTool = this.on(tool);
    const { rules, unconditional } = ofTool;
    if (args === undefined || rules[0]?.rule === unconditional) return unconditional;
    const call = values ?? this.valuesOf(args, tool.inputSchema);
    const shortlist = (ofTool.shortlist ??= new Shortlist(rules));
    for (const found of shortlist.for(call))
      if ((found.test ??= this.compile(found))(call)) return found.rule;
    return undefined;
  }

  private compile({ rule: { condition, list, names, origin }, coverage }: ServerRule): CallTest {
    if (!condition) return () => true;
    const places = this.places();
    const ruleFolder = origin.folder ?? places.serverFolder;
    return compileCallTest(
      condition,
      list,
      { ...places, ruleFolder },
      coverage === 'server' || names.includes('*'),
    );
  }
}
