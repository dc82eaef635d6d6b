// How the command line's `check` treats `.vscode/settings.json`, of which it reads only the permission rules.
import type { Config } from '../config/assemble';
import { hasRules } from '../config/rule-settings';
import { isSamePath } from '../config/sources/file-paths';
import type { Source } from '../config/sources/source';
import type { Severity } from './problem';

/** False for editor settings that have no rules, and for broken ones that have no Patchbay settings. */
export function needsCheck(source: Source, { editorRules }: Config): boolean {
  const read = editorRules.find((each) => each.source === source);
  return !read || read.isMalformed || hasRules(read.rules);
}

/** A syntax error in the editor's settings fails no check. */
export function syntaxSeverityOf(path: string, { sources }: Config): Severity {
  const own = sources.filter((source) => isSamePath(source.path, path));
  return own.length > 0 && own.every(({ format }) => format === 'editor-rules') ? 'information' : 'error';
}
