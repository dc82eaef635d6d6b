// A repository supplies rules too, so none may be costly. A rule over a limit is read as one with a broken condition.
import { globOf } from './condition';
import { maxAlternatives } from './paths/path-glob';
import type { Condition, Rule, RuleOrigin, Verdict } from './rule';

export const maxRuleLength = 4096;
const maxArgumentDepth = 32;
const maxWildcards = 64;
const maxGlobCharacters = 200_000;

export const tooLong = 'A rule can have at most 4,096 characters. Split it into several.';
export const listTooLarge =
  'The path globs of one list can have at most 200,000 characters, with their braces multiplied out. Use fewer, wider globs.';

/** How many globs the braces stand for. It counts them, since to expand them is the very cost to avoid. */
function countAlternatives(glob: string): number {
  const outer: { sum: number; product: number }[] = [];
  let group = { sum: 0, product: 1 };
  for (const [mark, from, to] of glob.matchAll(
    /\{(-?\d+|[A-Za-z])\.\.(-?\d+|[A-Za-z])(?:\.\.-?\d+)?\}|[{,}]/g,
  )) {
    if (from !== undefined && to !== undefined) {
      const rank = (end: string): number => (/\d/.test(end) ? Number(end) : end.charCodeAt(0));
      group.product *= Math.abs(rank(to) - rank(from)) + 1;
    } else if (mark === '{') {
      outer.push(group);
      group = { sum: 0, product: 1 };
    } else if (mark === ',') {
      if (outer.length > 0) group = { sum: group.sum + group.product, product: 1 };
    } else {
      const parent = outer.pop();
      if (parent) group = { sum: parent.sum, product: parent.product * (group.sum + group.product) };
    }
  }
  return [...outer, group].reduce((total, { sum, product }) => total * (sum + product), 1);
}

/** The limit that a condition is over, if any. */
export function limitPassedBy(condition: Condition, list: Verdict): string | undefined {
  if (condition.argument.split('.').length > maxArgumentDepth)
    return `An argument's path can have at most ${maxArgumentDepth} parts.`;
  const glob = globOf(condition, list);
  if (glob === undefined) return undefined;
  if ((glob.match(/\*+|[?[({]/g)?.length ?? 0) > maxWildcards)
    return `A path glob can have at most ${maxWildcards} wildcards and brackets. Split it into several rules.`;
  if (!(countAlternatives(glob) <= maxAlternatives))
    return `The braces of a path glob can stand for at most ${maxAlternatives} alternatives. Use a wildcard instead.`;
  return undefined;
}

/** The rules whose globs come after their list has used up its limit. */
export function rulesOverListLimit(rules: readonly Rule[]): Set<Rule> {
  const used = new Map<RuleOrigin, number>();
  return new Set(
    rules.filter(({ condition, list, origin }) => {
      const glob = condition && globOf(condition, list);
      if (glob === undefined) return false;
      const total = (used.get(origin) ?? 0) + glob.length * countAlternatives(glob);
      used.set(origin, total);
      return total > maxGlobCharacters;
    }),
  );
}

/** Past a list's limit an allow rule allows nothing, and any other holds for all arguments. */
export function withinListLimit(rules: readonly Rule[]): Rule[] {
  const over = rulesOverListLimit(rules);
  return rules.flatMap((rule) => {
    if (!over.has(rule)) return [rule];
    return rule.list === 'allow' ? [] : [{ ...rule, condition: undefined }];
  });
}
