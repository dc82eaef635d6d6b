import type { Config } from '../config/assemble';
import { removeMembers, replaceNode } from '../config/jsonc/node-edits';
import { kindOf, nodeAt, type JsonNode } from '../config/jsonc/nodes';
import { readTree, SyntaxFault } from '../config/jsonc/tree';
import { isSamePath } from '../config/sources/file-paths';
import { listTooLarge, rulesOverListLimit } from '../permissions/limits';
import { effectOfBroken, readRule } from '../permissions/read-rule';
import type { Rule } from '../permissions/rule';
import { ruleListsOf, rulesOf, type RuleList } from '../permissions/rules';
import type { ServerSnapshot } from '../servers/snapshot';
import { editFix, problemOf, quoted, type Fix, type Problem } from './problem';
import { ruleListsIn } from './rule-lists';
import type { RuleFinding } from './rule-finding';
import { checkShadowed } from './rules/rule-shadowed';
import { checkUnmatched, meantByInvalid, spelled, type SpelledServer } from './rules/rule-unmatched';

interface RuleContext {
  config: Config;
  servers: readonly ServerSnapshot[];
  spelledServers: readonly SpelledServer[];
  /** The rules of this file that are past their list's limit, each as `list text`. */
  overLimit: ReadonlySet<string>;
  /** Every rule. This file's rules are taken from its current text, which may be unsaved. */
  rules: readonly Rule[];
  /** `rules`, minus those that the command line took from the editor's settings. */
  ownRules: readonly Rule[];
}

/** The problems of the permission rules in a settings file, Claude Code's or ours. */
export function ruleProblems(
  path: string,
  text: string,
  config: Config,
  servers: readonly ServerSnapshot[],
): Problem[] {
  const lists = ruleListsIn(path, config);
  const tree = lists.length > 0 ? readTree(text) : undefined;
  if (!tree || tree instanceof SyntaxFault) return [];

  const itemsOf = (node: JsonNode): JsonNode[] => (node.type === 'array' ? node.members : [node]);
  const asTyped = (list: RuleList): RuleList => {
    if (!isSamePath(list.origin.path, path)) return list;
    const items = holdersOf(list, tree.root).flatMap(itemsOf);
    return { ...list, texts: items.flatMap((item) => (item.type === 'string' ? [item.value] : [])) };
  };
  const read = ruleListsOf(config).map((list) => ({ list, rules: rulesOf(asTyped(list)) }));
  const rules = read.flatMap((each) => each.rules);
  const ownRules = read.flatMap((each) => (each.list.isOutsideEditor ? [] : each.rules));
  const over = rulesOverListLimit(rules.filter(({ origin }) => isSamePath(origin.path, path)));
  const overLimit = new Set([...over].map((rule) => `${rule.list} ${rule.text}`));
  const around = { config, servers, spelledServers: servers.map(spelled), overLimit, rules, ownRules };

  const held = lists.flatMap((list) => holdersOf(list, tree.root).map((holder) => ({ list, holder })));
  return held.flatMap(({ list, holder }) => {
    return itemsOf(holder).flatMap((item) => {
      const found = check(item, list, around);
      if (!found) return [];
      const { meant, isNeededElsewhere, ...finding } = list.isOutsideEditor ? asAdvice(found) : found;
      const removal = (): Fix =>
        editFix(
          'Remove the rule',
          holder.type === 'array' ? removeMembers(text, holder, [item]) : [replaceNode(text, item, [])],
        );
      const fixes = (): Fix[] => [
        ...(meant === undefined
          ? []
          : [editFix(`Change to ${quoted(meant)}`, [replaceNode(text, item, meant)])]),
        ...(isNeededElsewhere ? [] : [removal()]),
      ];
      return [problemOf({ ...finding, at: item, fixes })];
    });
  });
}

/** Where a list is written. One of our settings can also be nested, as `"patchbay": { "askTools": … }`. */
function holdersOf({ origin: { pointer } }: RuleList, root: JsonNode | undefined): JsonNode[] {
  const keys = pointer.at(-1)?.split('.') ?? [];
  const pointers = keys.length > 1 ? [pointer, [...pointer.slice(0, -1), ...keys]] : [pointer];
  return pointers.flatMap((each) => nodeAt(root, each) ?? []);
}

/**
 * On the command line, a finding that involves the editor's rules is only information, so it never fails `check`.
 */
function asAdvice(finding: RuleFinding): RuleFinding {
  return { ...finding, severity: 'information' };
}

function shadowOver(rule: Rule, { rules, ownRules }: RuleContext): RuleFinding | undefined {
  const own = checkShadowed(rule, ownRules);
  if (own || ownRules.length === rules.length) return own;
  const found = checkShadowed(rule, rules);
  return found && asAdvice(found);
}

function check(
  item: JsonNode,
  { list, file, origin, isOutsideEditor }: RuleList,
  around: RuleContext,
): RuleFinding | undefined {
  if (item.type !== 'string') {
    // In our settings the editor's own checks show a value of the wrong type.
    if ((file === 'patchbay' && !isOutsideEditor) || (item.type === 'literal' && item.value === null))
      return undefined;
    const message = `A rule is a string, and this is ${kindOf(item)}, so it is not applied.`;
    return { code: 'rule.invalid', severity: 'warning', message };
  }
  const parsed = readRule(item.value, list, file);
  switch (parsed.kind) {
    case 'foreign':
      return undefined;
    case 'skipped':
      return { code: 'rule.skipped', severity: 'warning', message: parsed.reason };
    case 'invalid': {
      const isMisspelt = !parsed.pattern && !item.value.trim().startsWith('mcp__');
      const meant = isMisspelt ? meantByInvalid(item.value, around.servers) : parsed.meant;
      const message = meant === undefined ? parsed.reason : `${parsed.reason} Did you mean ${quoted(meant)}?`;
      return { code: 'rule.invalid', severity: 'warning', message, meant };
    }
    case 'rule': {
      if (around.overLimit.has(`${list} ${item.value}`))
        return {
          code: 'rule.invalid',
          severity: 'warning',
          message: `${listTooLarge} ${effectOfBroken(list)}`,
        };
      const rule = { ...parsed.pattern, text: item.value, origin };
      return checkUnmatched(rule, around.spelledServers, around.config) ?? shadowOver(rule, around);
    }
  }
}
