import { basename, relative } from 'node:path';
import type { Source } from '../config/source';
import type { Config } from '../config/store';
import { isObject, stringsOf } from '../json';
import { readRule, type Rule, type RuleOrigin, type Verdict } from './rule';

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
  { path, folder }: Pick<Source, 'path' | 'folder'>,
  folders: readonly string[],
): string {
  const way = folder === undefined ? '..' : relative(folder, path);
  if (way.startsWith('..')) return path;
  return (folders.length > 1 ? `${basename(folder ?? '')}/${way}` : way).replaceAll('\\', '/');
}

/** A place for rules, with the rules that were last read there. */
export interface RuleList {
  list: Verdict;
  file: 'claude' | 'patchbay';
  origin: RuleOrigin;
  texts: string[];
}

/** The lists of Claude Code's settings files and of all levels of ours: deny, then ask, then allow. */
export function ruleListsOf({ claude, workspace }: Config): RuleList[] {
  return verdicts.flatMap((list) => [
    ...claude
      .filter(({ source }) => source.format === 'claude-settings')
      .map(({ source, ...lists }): RuleList => {
        const { path, folder, shared } = source;
        const label = labelOf(source, workspace.folders);
        const origin = { label, path, pointer: ['permissions', list], folder, shared };
        return { list, file: 'claude', origin, texts: lists[list] };
      }),
    ...workspace.settings.map(({ values, pointer, ...level }): RuleList => {
      const origin = { ...level, pointer: [...pointer, `patchbay.${ruleSettings[list]}`] };
      return { list, file: 'patchbay', origin, texts: stringsOf(values[ruleSettings[list]]) };
    }),
  ]);
}

export function rulesOf({ list, file, origin, texts }: RuleList): Rule[] {
  return texts.flatMap((text) => {
    const reading = readRule(text, list, file);
    return 'pattern' in reading && reading.pattern ? [{ ...reading.pattern, text, origin }] : [];
  });
}

export function collectRules(config: Config): Rule[] {
  return ruleListsOf(config).flatMap(rulesOf);
}

export function collectExposures({ workspace }: Config): Exposure[] {
  return workspace.settings.flatMap(({ values: { exposedTools }, pointer, ...level }) =>
    Object.entries(isObject(exposedTools) ? exposedTools : {}).map(([server, globs]) => ({
      server,
      globs: stringsOf(globs),
      origin: { ...level, pointer: [...pointer, 'patchbay.exposedTools'] },
    })),
  );
}
