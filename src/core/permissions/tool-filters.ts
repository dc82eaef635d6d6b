import type { CatalogTool } from '../catalog/tool';
import type { Definition } from '../config/entries/definition';
import type { Decision } from './decision';
import { compileExposure } from './rule-scope';
import type { RuleOrigin } from './rule';
import { labelOf, type Exposure } from './rules';

/** A list that takes some of a server's tools off the offer. */
export interface ToolFilter {
  /** The names and globs in it. */
  patterns: readonly string[];
  /** Whether they are the tools that pass, and not those that do not. */
  isAllowList: boolean;
  passes(tool: CatalogTool): boolean;
  refusal: Decision;
}

function refusal(reason: string, origin: RuleOrigin): Decision {
  return { verdict: 'deny', cause: 'not-exposed', reason, origin };
}

export function exposureFilter(exposure: Exposure): ToolFilter {
  const { server, globs, origin } = exposure;
  const reason = `It is not among the tools of "${server}" in patchbay.exposedTools, in ${origin.label}.`;
  return {
    patterns: globs,
    isAllowList: true,
    passes: compileExposure(exposure),
    refusal: refusal(reason, origin),
  };
}

/** The entry's own `tools` and `excludeTools`. */
export function entryFilters({ name, entry, source }: Definition, folders: readonly string[]): ToolFilter[] {
  return (['tools', 'excludeTools'] as const).flatMap((field) => {
    const patterns = entry?.[field];
    if (!patterns) return [];
    const names = new Set(patterns);
    const { path, folder, shared } = source;
    const origin = {
      label: labelOf(source, folders),
      path,
      pointer: [...source.pointer, name, field],
      folder,
      shared,
    };
    const isAllowList = field === 'tools';
    const reason = `It is ${isAllowList ? 'not ' : ''}among the "${field}" of "${name}" in ${origin.label}.`;
    const passes = (tool: CatalogTool): boolean => names.has(tool.name) === isAllowList;
    return { patterns, isAllowList, passes, refusal: refusal(reason, origin) };
  });
}
