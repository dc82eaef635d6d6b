import type { Rule } from '../../permissions/rule';
import { verdicts } from '../../permissions/rules';
import { compileWildcard } from '../../permissions/wildcard';
import { quoted } from '../problem';
import type { RuleFinding } from '../rule-finding';

/** `rules` are in order of strength, so the first that covers this one is the one that decides. */
export function checkShadowed(rule: Rule, rules: readonly Rule[]): RuleFinding | undefined {
  const rank = verdicts.indexOf(rule.list);
  const glob = asGlob(rule);
  const isStronger = ({ list }: Rule): boolean => verdicts.indexOf(list) < rank;
  const winner = rules.find((other) => !isStronger(other) || covers(other, rule, glob));
  if (!winner || !isStronger(winner)) return undefined;
  const isNeededElsewhere = rule.origin.folder === undefined && winner.origin.folder !== undefined;
  return {
    code: 'rule.shadowed',
    severity: isNeededElsewhere ? 'hint' : 'warning',
    message: `The ${winner.list} rule ${quoted(winner.text)} in ${winner.origin.label} always wins over this one.`,
    isNeededElsewhere,
  };
}

function asGlob({ names }: Rule): string {
  return names.split('__').length === 2 ? `${names}__*` : names;
}

const compiled = new WeakMap<Rule, (glob: string) => boolean>();

/**
 * Whether `wider` matches everything that `narrower` does. The narrower glob is matched as plain text, so each `*`
 * in it can only be matched by a `*` in the wider one.
 */
function covers(wider: Rule, narrower: Rule, narrowerGlob: string): boolean {
  const { condition } = wider;
  const isSameCondition =
    condition?.argument === narrower.condition?.argument &&
    condition?.pattern === narrower.condition?.pattern &&
    wider.origin.folder === narrower.origin.folder;
  if (condition && !isSameCondition) return false;
  let fits = compiled.get(wider);
  if (!fits) compiled.set(wider, (fits = compileWildcard(asGlob(wider))));
  return fits(narrowerGlob);
}
