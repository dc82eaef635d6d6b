import type { Rule } from '../../policy/rule';
import { verdicts } from '../../policy/rules';
import { matchesWildcard } from '../../policy/wildcard';
import { quoted } from '../problem';
import type { RuleFinding } from './rule-finding';

/** `rules` are in order of strength, so the first that covers this one is the one that decides. */
export function checkShadowed(rule: Rule, rules: readonly Rule[]): RuleFinding | undefined {
  const winner = rules.find(
    (other) => verdicts.indexOf(other.list) < verdicts.indexOf(rule.list) && covers(other, rule),
  );
  if (!winner) return undefined;
  const isNeededElsewhere = rule.origin.folder === undefined && winner.origin.folder !== undefined;
  return {
    code: 'rule.shadowed',
    severity: isNeededElsewhere ? 'hint' : 'warning',
    message: `The ${winner.list} rule ${quoted(winner.text)} in ${winner.origin.label} always wins over this one.`,
    isNeededElsewhere,
  };
}

/** Read as plain text, the narrower glob fits the wider one only where a `*` there takes in each of its own. */
function covers(wider: Rule, narrower: Rule): boolean {
  const asGlob = ({ names }: Rule): string => (names.split('__').length === 2 ? `${names}__*` : names);
  const { condition } = wider;
  const isSameCondition =
    condition?.argument === narrower.condition?.argument &&
    condition?.pattern === narrower.condition?.pattern &&
    wider.origin.folder === narrower.origin.folder;
  return (!condition || isSameCondition) && matchesWildcard(asGlob(wider), asGlob(narrower));
}
