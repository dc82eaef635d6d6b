import { posix } from 'node:path';
import type { CatalogTool } from '../catalog/tool';
import type { ConfigStore } from '../config/store';
import type { Machine } from '../config/workspace';
import { stringsOf, type JsonObject } from '../json';
import { findSecrets } from '../lint/find-secrets';
import type { ReadonlyMask } from '../secrets/mask';
import type { ServerSnapshot } from '../servers/snapshot';
import { compileCondition, isPathCondition } from './condition';
import { Links } from './paths/links';
import { absolute, below, foldPath, fromNative, slashed } from './paths/paths';
import { serverPlaces, type ServerPlaces } from './paths/server-folders';

/** An allow rule for one tool with one argument. Only Patchbay's own settings can hold it. */
export interface ExactRule {
  argument: string;
  /** `folder` allows any path in the folder `value`, and `value` allows that value alone. */
  kind: 'folder' | 'value';
  /** One line. A folder is absolute, so the rule means the same at every level of settings. */
  value: string;
  text: string;
}

export interface ExactRuleParts {
  config: Pick<ConfigStore, 'current'>;
  host: Machine;
  mask: ReadonlyMask;
}

const maxValueLength = 200;
/** Characters that mean something in a pattern, or that a label cannot show. */
const special = /[*?[\]{}()\\\p{C}\p{Zl}\p{Zp}]|^\s|\s$/u;
const randomWord = /(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{20}/i;

/** The narrow allow rules that would each cover this call: at most one for each top-level argument. */
export function exactRules(
  server: ServerSnapshot,
  tool: CatalogTool,
  args: JsonObject,
  { config, host, mask }: ExactRuleParts,
): ExactRule[] {
  const own = serverPlaces(server, config.current, host);
  const places = { ...own, ruleFolder: own.serverFolder };

  return Object.entries(args).flatMap(([argument, given]): ExactRule[] => {
    if (!/^[\w-]{1,64}$/.test(argument)) return [];
    const text = ['string', 'number', 'boolean'].includes(typeof given) ? String(given) : undefined;
    const kind = isPathCondition({ argument, pattern: text?.slice(0, maxValueLength) ?? '' })
      ? 'folder'
      : 'value';
    const value = kind === 'folder' ? folderOf(stringsOf(given), places) : text;
    if (!value || value.length > maxValueLength || special.test(value)) return [];
    if (looksSecret(argument, value, mask)) return [];
    const pattern = kind === 'folder' ? `${value}/**` : value;
    if (!compileCondition({ argument, pattern }, 'allow', places)(args)) return [];
    return [{ argument, kind, value, text: `${tool.fullName}(${argument}:${pattern})` }];
  });
}

/** The one folder that all the paths are or lie in, unless it is the root of a drive or holds the home folder. */
function folderOf(paths: readonly string[], { serverFolder, home }: ServerPlaces): string | undefined {
  const links = new Links();
  const [folder, ...others] = new Set(
    paths
      .map((path) => absolute(slashed(path).replace(/^file:\/\//i, ''), serverFolder, home))
      .map((path) => (links.isFolder(path) ? path : posix.dirname(path))),
  );
  if (folder === undefined || others.length > 0) return undefined;
  const homes = [fromNative(home), links.real(fromNative(home))].map(foldPath);
  const isTooWide = (path: string): boolean =>
    /^\/(?:[a-z]:)?$/.test(path) || homes.some((each) => below(foldPath(path), each) !== undefined);
  return [folder, links.real(folder)].some(isTooWide) ? undefined : folder.replace(/^\/(?=[a-z]:)/, '');
}

function looksSecret(argument: string, value: string, mask: ReadonlyMask): boolean {
  const named = { [argument]: value };
  return (
    randomWord.test(value) ||
    mask.stringify(named, maxValueLength) !== JSON.stringify(named) ||
    findSecrets({ text: value, label: argument }).length > 0
  );
}
