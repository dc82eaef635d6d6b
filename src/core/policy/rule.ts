import { fullName } from '../catalog/names';
import { normaliseName } from '../config/names';
import { matchesWildcard } from './wildcard';

export type Verdict = 'allow' | 'ask' | 'deny';

/** Where a rule is written. */
export interface RuleOrigin {
  label: string;
  path: string;
  /** The keys that lead to its list in that file. */
  pointer: readonly string[];
  folder?: string;
  shared: boolean;
}

export interface Condition {
  /** A dotted path into the arguments. */
  argument: string;
  pattern: string;
}

export interface RulePattern {
  list: Verdict;
  /** The part that names servers and tools. */
  names: string;
  condition?: Condition;
}

export interface Rule extends RulePattern {
  text: string;
  origin: RuleOrigin;
}

export type Reading =
  | { kind: 'rule'; pattern: RulePattern }
  /** It concerns one of Claude Code's own tools, such as `Bash(ls)`. */
  | { kind: 'foreign' }
  | { kind: 'skipped'; reason: string }
  /** A broken deny or ask rule still holds, for all arguments. */
  | { kind: 'invalid'; reason: string; pattern?: RulePattern };

/** Reads one rule. Only our own settings can hold rules on arguments. */
export function readRule(text: string, list: Verdict, file: 'claude' | 'patchbay'): Reading {
  const [, written = '', rest] = /^([^(]*)(\(.*)?$/s.exec(text.trim()) ?? [];
  const names = written.trim();
  const isWideGlob = names.includes('*') && 'mcp__'.startsWith(names.slice(0, names.indexOf('*')));
  if (!names.startsWith('mcp__') && !(isWideGlob && (rest === undefined || file === 'patchbay'))) {
    return file === 'claude' && !/^mcp[^a-z]/i.test(names)
      ? { kind: 'foreign' }
      : { kind: 'invalid', reason: 'A rule starts with "mcp__", as in mcp__server__tool.' };
  }
  if (list === 'allow' && (!names.startsWith('mcp__') || names.split('__')[1]?.includes('*'))) {
    return { kind: 'skipped', reason: 'An allow rule must name its server in full, so this one is skipped.' };
  }
  if (rest === undefined) return { kind: 'rule', pattern: { list, names } };
  if (file === 'claude') {
    return {
      kind: 'skipped',
      reason:
        "Claude Code skips rules on an MCP tool's arguments, and so does Patchbay in this file. Move it to Patchbay's settings.",
    };
  }
  const [, argument, pattern] = /^\(\s*([^\s:()]+)\s*:\s*(\S.*?)\s*\)$/s.exec(rest) ?? [];
  if (argument !== undefined && pattern !== undefined)
    return { kind: 'rule', pattern: { list, names, condition: { argument, pattern } } };
  const effect = list === 'allow' ? 'it allows nothing' : 'it holds for all arguments';
  const reason = `Write the condition as (argument:pattern). As it stands ${effect}.`;
  return { kind: 'invalid', reason, pattern: list === 'allow' ? undefined : { list, names } };
}

export interface ServerNames {
  name: string;
  prefix: string;
}

/**
 * The spellings by which a rule can name a server. Two names can share a normalised form, so that form
 * restricts both of them but allows only the one that has it as its prefix.
 */
function spellings({ list }: RulePattern, { name, prefix }: ServerNames): string[] {
  return list === 'allow' ? [prefix, name] : [prefix, name, normaliseName(name)];
}

/** Whether the rule names the whole server, and with that its resources, prompts and instructions. */
export function coversServer(rule: RulePattern, server: ServerNames): boolean {
  return spellings(rule, server).some((spelling) => {
    if (rule.list === 'allow')
      return rule.names === `mcp__${spelling}` || rule.names === fullName(spelling, '*');
    if (matchesWildcard(rule.names, `mcp__${spelling}`)) return true;
    return rule.names.endsWith('*') && matchesWildcard(rule.names, fullName(spelling, ''));
  });
}

export function coversTool(
  rule: RulePattern,
  server: ServerNames,
  tool: { name: string; fullName: string },
): boolean {
  const suffix = tool.fullName.slice(fullName(server.prefix, '').length);
  const names = rule.list === 'allow' ? [suffix, tool.name] : [suffix, tool.name, normaliseName(tool.name)];
  return (
    coversServer(rule, server) ||
    spellings(rule, server).some((spelling) => {
      if (rule.list === 'allow' && !rule.names.startsWith(fullName(spelling, ''))) return false;
      return names.some((name) => matchesWildcard(rule.names, fullName(spelling, name)));
    })
  );
}
