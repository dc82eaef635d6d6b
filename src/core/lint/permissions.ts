import type { Config } from '../config/assemble';
import { removeMembers, replaceNode } from '../config/jsonc/node-edits';
import { kindOf, nodeAt, type JsonNode } from '../config/jsonc/nodes';
import { readTree, SyntaxFault } from '../config/jsonc/tree';
import { isSamePath } from '../config/sources/file-paths';
import { listTooLarge, rulesOverListLimit } from '../permissions/limits';
import { effectOfBroken, readRule, type Rule } from '../permissions/rule';
import { ruleListsOf, rulesOf, type RuleList } from '../permissions/rules';
import type { ServerSnapshot } from '../servers/snapshot';
import { editFix, problemOf, quoted, type Fix, type Problem } from './problem';
import { ruleListsIn } from './rule-lists';
import type { RuleFinding } from './rules/rule-finding';
import { checkShadowed } from './rules/rule-shadowed';
import { checkUnmatched, meantByInvalid, spelled, type SpelledServer } from './rules/rule-unmatched';

interface Surroundings {
  config: Config;
  servers: readonly ServerSnapshot[];
  spelledServers: readonly SpelledServer[];
  /** The rules of this file that are past their list's limit, each as `list text`. */
  overLimit: ReadonlySet<string>;
  /** Every rule, with this file's as they stand in the text. */
  rules: readonly Rule[];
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

  const itemsOf = (node: JsonNode | undefined): JsonNode[] =>
    node?.type === 'array' ? node.members : node ? [node] : [];
  const asTyped = (list: RuleList): RuleList => {
    if (!isSamePath(list.origin.path, path)) return list;
    const items = itemsOf(nodeAt(tree.root, list.origin.pointer));
    return { ...list, texts: items.flatMap((item) => (item.type === 'string' ? [item.value] : [])) };
  };
  const rules = ruleListsOf(config).map(asTyped).flatMap(rulesOf);
  const over = rulesOverListLimit(rules.filter(({ origin }) => isSamePath(origin.path, path)));
  const overLimit = new Set([...over].map((rule) => `${rule.list} ${rule.text}`));
  const around = { config, servers, spelledServers: servers.map(spelled), overLimit, rules };

  return lists.flatMap((list) => {
    const holder = nodeAt(tree.root, list.origin.pointer);
    return itemsOf(holder).flatMap((item) => {
      const found = check(item, list, around);
      if (!found) return [];
      const { meant, isNeededElsewhere, ...finding } = found;
      const removal = (): Fix =>
        editFix(
          'Remove the rule',
          holder?.type === 'array' ? removeMembers(text, holder, [item]) : [replaceNode(text, item, [])],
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

function check(
  item: JsonNode,
  { list, file, origin }: RuleList,
  around: Surroundings,
): RuleFinding | undefined {
  if (item.type !== 'string') {
    // In our settings the editor's own checks show a value of the wrong type.
    if (file === 'patchbay' || (item.type === 'literal' && item.value === null)) return undefined;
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
      return checkUnmatched(rule, around.spelledServers, around.config) ?? checkShadowed(rule, around.rules);
    }
  }
}
