import { limitPassedBy, maxRuleLength, tooLong } from './limits';
import type { Condition, RulePattern, Verdict } from './rule';

export type ParsedRule =
  | { kind: 'rule'; pattern: RulePattern }
  /** It concerns one of Claude Code's own tools, such as `Bash(ls)`. */
  | { kind: 'foreign' }
  | { kind: 'skipped'; reason: string }
  /** A broken deny or ask rule still holds, for all arguments. `meant` says the same in a form that is valid. */
  | { kind: 'invalid'; reason: string; pattern?: RulePattern; meant?: string };

/** `()`, `(*)`, `(**)`, `(:*)` and `(*:*)`, which people write for "with any arguments". */
const anyArguments = /^\([\s*:]*\)$/;

/** What becomes of a rule whose condition cannot be used. */
export function effectOfBroken(list: Verdict): string {
  return `As it stands ${list === 'allow' ? 'it allows nothing' : 'it holds for all arguments'}.`;
}

function readCondition(text: string): Condition | undefined {
  const colon = text.indexOf(':');
  const [argument, pattern] = [text.slice(1, colon).trim(), text.slice(colon + 1, -1).trim()];
  const isWellFormed = colon !== -1 && text.endsWith(')') && /^[^\s()*]+$/.test(argument) && pattern !== '';
  return isWellFormed ? { argument, pattern } : undefined;
}

/** Reads one rule. Only our own settings can hold rules on arguments. */
export function readRule(text: string, list: Verdict, file: 'claude' | 'patchbay'): ParsedRule {
  const [, written = '', rest] = /^([^(]*)(\(.*)?$/s.exec(text.trim()) ?? [];
  const names = written.trim();
  const isForAny = rest !== undefined && anyArguments.test(rest);
  const isWideGlob = names.includes('*') && 'mcp__'.startsWith(names.slice(0, names.indexOf('*')));
  if (
    !names.startsWith('mcp__') &&
    !(isWideGlob && (rest === undefined || isForAny || file === 'patchbay'))
  ) {
    return file === 'claude' && !/^mcp[^a-z]/i.test(names)
      ? { kind: 'foreign' }
      : { kind: 'invalid', reason: 'A rule starts with "mcp__", as in mcp__server__tool.' };
  }
  if (list === 'allow' && (!names.startsWith('mcp__') || names.split('__')[1]?.includes('*'))) {
    return { kind: 'skipped', reason: 'An allow rule must name its server in full, so this one is skipped.' };
  }
  const broken = (reason: string, meant?: string): ParsedRule => {
    const cut =
      names.length > maxRuleLength ? `${names.replace(/\*+/g, '*').slice(0, maxRuleLength)}*` : names;
    const pattern = list === 'allow' ? undefined : { list, names: cut };
    return { kind: 'invalid', reason: `${reason} ${effectOfBroken(list)}`, pattern, meant };
  };
  if (text.length > maxRuleLength) return broken(tooLong);
  if (rest === undefined) return { kind: 'rule', pattern: { list, names } };

  const condition = readCondition(rest);
  if (file === 'claude' && condition) {
    return {
      kind: 'skipped',
      reason:
        "Claude Code skips rules on an MCP tool's arguments, and so does Patchbay in this file. Move it to Patchbay's settings.",
    };
  }
  if (!condition) {
    // A fix never makes an allow rule wider than it was written.
    const meant = isForAny || (file === 'claude' && list !== 'allow') ? names : undefined;
    if (file === 'claude')
      return broken(
        'Claude Code skips an MCP rule that has parentheses, and Patchbay cannot read these.',
        meant,
      );
    return broken('Write the condition as (argument:pattern), or leave it out.', meant);
  }
  const limit = limitPassedBy(condition, list);
  return limit === undefined ? { kind: 'rule', pattern: { list, names, condition } } : broken(limit);
}
