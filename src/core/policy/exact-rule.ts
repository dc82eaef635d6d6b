import { posix } from 'node:path';
import type { CatalogTool } from '../catalog/tool';
import { placesOf } from '../config/definition';
import type { ConfigStore } from '../config/store';
import type { Host } from '../host';
import { stringsOf, type JsonObject } from '../json';
import { findSecrets } from '../lint/find-secrets';
import type { Mask } from '../secrets/mask';
import type { Server } from '../servers/server';
import { compileCondition, isPathCondition } from './condition';
import { absolute, type PathPlaces } from './paths';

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
  host: Pick<Host, 'home' | 'env'>;
  mask: Mask;
}

const maxValueLength = 200;
/** Characters that mean something in a pattern, or that a label cannot show. */
const special = /[*?[\]{}()\\\p{C}\p{Zl}\p{Zp}]|^\s|\s$/u;
const randomWord = /(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{20}/i;

/** The narrow allow rules that would each cover this call: at most one for each top-level argument. */
export function exactRules(
  server: Server,
  tool: CatalogTool,
  args: JsonObject,
  { config, host: { home }, mask }: ExactRuleParts,
): ExactRule[] {
  const { folders } = config.current.workspace;
  const source = server.definition?.source;
  const folder = source ? placesOf(source, folders, home).folder : (folders[0] ?? home);
  const places = { ruleFolder: folder, serverFolder: folder, home };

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

/** The one folder of all the paths, unless it is the root of a drive or holds the home folder. */
function folderOf(paths: readonly string[], { serverFolder, home }: PathPlaces): string | undefined {
  const [folder, ...others] = new Set(
    paths.map((path) => posix.dirname(absolute(path.replaceAll('\\', '/'), serverFolder, home))),
  );
  if (folder === undefined || others.length > 0 || /^\/(?:[a-z]:)?$/.test(folder)) return undefined;
  if (`${absolute('~', '/', home)}/`.toLowerCase().startsWith(`${folder.toLowerCase()}/`)) return undefined;
  return folder.replace(/^\/(?=[a-z]:)/, '');
}

function looksSecret(argument: string, value: string, mask: Mask): boolean {
  const named = { [argument]: value };
  return (
    randomWord.test(value) ||
    mask.stringify(named, maxValueLength) !== JSON.stringify(named) ||
    findSecrets({ text: value, label: argument, previous: undefined, variables: [] }).length > 0
  );
}
