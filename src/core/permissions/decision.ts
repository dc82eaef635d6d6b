import { shorten } from '../text';
import type { Rule, RuleOrigin, Verdict } from './rule';

export interface Decision {
  verdict: Verdict;
  cause:
    | 'rule'
    | 'not-exposed'
    | 'state-folder'
    | 'no-rule'
    | 'unreadable-rules'
    | 'changed'
    | 'needs-interaction'
    | 'destructive'
    | 'unknown-app'
    | 'window'
    | 'by-hand'
    | 'bypass';
  /** One or two sentences for people and models alike. */
  reason: string;
  rule?: Rule;
  /** Where the cause is written, if it is. */
  origin?: RuleOrigin;
}

export function decidedBy(rule: Rule): Decision {
  const reason = `The ${rule.list} rule "${shorten(rule.text, 300)}" in ${rule.origin.label} matches.`;
  return { verdict: rule.list, cause: 'rule', reason, rule, origin: rule.origin };
}

/** Whether an allow rule would settle this question for good. */
export function canBeAllowed({ cause }: Decision): boolean {
  return cause === 'no-rule' || cause === 'destructive';
}

/** Whether a client of the gateway may answer this question. None of the user's restrictions is behind it. */
export function isForClients({ cause }: Decision): boolean {
  return cause === 'no-rule' || cause === 'unknown-app';
}
