import { basename, relative } from 'node:path';
import type { Config } from '../config/assemble';
import type { Source } from '../config/sources/source';
import { workspaceRulesLabel } from '../config/sources/workspace-rules';
import { distinct, isObject, stringsOf, type JsonObject } from '../json';
import type { Steps } from '../steps';
import { withinListLimit } from './limits';
import type { Decision } from './decision';
import { readRule } from './read-rule';
import type { Rule, RuleOrigin, Verdict } from './rule';

export const verdicts = ['deny', 'ask', 'allow'] as const;

export const ruleSettings: Record<Verdict, string> = {
  allow: 'allowedTools',
  ask: 'askTools',
  deny: 'disallowedTools',
};

/** One level's `patchbay.exposedTools` for one server. */
export interface Exposure {
  server: string;
  globs: string[];
  origin: RuleOrigin;
}

/** A short name for a source's file. */
export function labelOf(
  { path, folder, format, inheritedFrom, below }: Pick<Source, 'path' | 'folder'> & Partial<Source>,
  folders: readonly string[],
): string {
  if (format === 'workspace-rules')
    return inheritedFrom === undefined ? workspaceRulesLabel : `your rules for another workspace (${path})`;
  const way = folder === undefined || below ? '..' : relative(folder, path);
  if (way.startsWith('..')) return path;
  return (folders.length > 1 ? `${basename(folder ?? '')}/${way}` : way).replaceAll('\\', '/');
}

/** A place for rules, with the rules that were last read there. */
export interface RuleList {
  list: Verdict;
  file: 'claude' | 'patchbay';
  origin: RuleOrigin;
  texts: string[];
  /** Whether it is of the editor's settings, and read outside the editor. */
  isOutsideEditor?: boolean;
}

/** One level of the editor's settings, whether the editor handed it over or it was read from a file. */
interface RuleLevel {
  origin: RuleOrigin;
  values: JsonObject;
  /** For a file above the working folder: the folder that it was written for. */
  inheritedFrom?: string;
  isOutsideEditor?: boolean;
}

function ruleLevelsOf({ workspace, editorRules }: Config): RuleLevel[] {
  const fromFiles = editorRules.map(({ source, rules, original }): RuleLevel => {
    const { folder, shared, inheritedFrom } = source;
    const path = original?.path ?? source.path;
    const where = original?.path ?? `of an editor profile, copied to ${path}`;
    const label = original ? `${original.label} (${where})` : labelOf(source, workspace.folders);
    const origin = { label, path, pointer: [], folder, shared };
    return { origin, values: rules, inheritedFrom, isOutsideEditor: true };
  });
  return [...workspace.settings.map(({ values, ...origin }) => ({ origin, values })), ...fromFiles];
}

/** The lists of Claude Code's settings files, of the workspace's rules and of our settings: deny, then ask, then allow. */
export function ruleListsOf(config: Config): RuleList[] {
  const { claude, workspaceRules, inheritedRules, workspace } = config;
  const levels = ruleLevelsOf(config);
  const files = [
    ...claude.filter(({ source }) => source.format === 'claude-settings'),
    ...(workspaceRules ? [workspaceRules] : []),
    ...inheritedRules,
  ];
  const inFiles = (list: Verdict): RuleList[] =>
    files.map(({ source, ...lists }) => {
      const { path, shared, format, inheritedFrom } = source;
      const label = labelOf(source, workspace.folders);
      // An allow rule's folder says whose servers it reaches. Another's only says where its relative paths start.
      const folder = list === 'allow' && !shared ? source.folder : (inheritedFrom ?? source.folder);
      const origin = { label, path, pointer: ['permissions', list], folder, shared };
      return { list, file: format === 'claude-settings' ? 'claude' : 'patchbay', origin, texts: lists[list] };
    });
  return verdicts.flatMap((list) => [
    // Two workspace folders of one project inherit the same files.
    ...distinct(inFiles(list), ({ origin }) => [origin.path, origin.folder]),
    ...levels.map(({ origin: level, values, inheritedFrom, isOutsideEditor }): RuleList => {
      const name = ruleSettings[list];
      const pointer = [...level.pointer, `patchbay.${name}`];
      const origin = { ...level, pointer, folder: inheritedFrom ?? level.folder };
      return { list, file: 'patchbay', origin, texts: stringsOf(values[name]), isOutsideEditor };
    }),
  ]);
}

export function rulesOf({ list, file, origin, texts }: RuleList): Rule[] {
  return texts.flatMap((text) => {
    const parsed = readRule(text, list, file);
    return 'pattern' in parsed && parsed.pattern ? [{ ...parsed.pattern, text, origin }] : [];
  });
}

export function* collectRules(config: Config): Steps<Rule[]> {
  const rules: Rule[] = [];
  for (const list of ruleListsOf(config)) {
    for (let start = 0; start < list.texts.length; start += 100) {
      rules.push(...rulesOf({ ...list, texts: list.texts.slice(start, start + 100) }));
      yield;
    }
  }
  return withinListLimit(rules);
}

/** A file that never parsed may hold a deny rule or a switch that we cannot see. */
export function unreadableRules({ faults, workspace }: Config): Decision | undefined {
  const fault = faults.find(({ source, hasLastGood }) => source.format !== 'mcp-json' && !hasLastGood);
  if (!fault) return undefined;
  const label = labelOf(fault.source, workspace.folders);
  return {
    verdict: 'ask',
    cause: 'unreadable-rules',
    reason: `The rules in ${label} cannot be read, so every call asks until that is fixed. ${fault.reason}`,
    origin: { ...fault.source, label, pointer: [] },
  };
}

export function collectExposures(config: Config): Exposure[] {
  return ruleLevelsOf(config).flatMap(({ values: { exposedTools }, origin }) =>
    Object.entries(isObject(exposedTools) ? exposedTools : {}).map(([server, globs]) => ({
      server,
      globs: stringsOf(globs),
      origin: { ...origin, pointer: [...origin.pointer, 'patchbay.exposedTools'] },
    })),
  );
}
