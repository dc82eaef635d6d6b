// What is wrong with one path or host of a sandbox, in an entry or in the settings.
import { join } from 'node:path';
import type { SandboxItem } from '../config/entries/read-sandbox-lists';
import {
  itemFault,
  maxListItems,
  sandboxLists,
  sectionOfList,
  type SandboxList,
} from '../config/entries/sandbox-keys';
import { unsetVariables, type VariableScope } from '../config/entries/variables';
import { removeMembers } from '../config/jsonc/node-edits';
import { replace } from '../config/jsonc/text';
import { isInside } from '../config/sources/file-paths';
import { resolveItem } from '../confinement/sandbox';
import { credentialPaths, guardedFolders, guardedInGit } from '../sandbox/closed-paths';
import { isSecretName } from '../secrets/patterns';
import { editFix, quoted, type Finding, type Fix } from './problem';

export interface ItemContext {
  text: string;
  /** Whether the sandbox is on, so that an item which it refuses keeps the server from starting. */
  isOn: boolean;
  scope: VariableScope;
  /** The paths that the user's `allowRead` opens. */
  opened: readonly string[];
}

function changeTo({ node }: SandboxItem, meant: string | undefined): Fix[] {
  return meant ? [editFix(`Change to ${quoted(meant)}`, [replace(node, JSON.stringify(meant))])] : [];
}

export function removal(text: string, { node, parent }: SandboxItem): Fix {
  return editFix('Remove the item', parent ? removeMembers(text, parent, [node]) : [replace(node, '[]')]);
}

/** The host in a URL, or in another tool's spelling such as `.example.com`. */
function meantHost(list: SandboxList, item: string): string | undefined {
  const bare = item
    .trim()
    .replace(/^[a-z][\w+.-]*:\/\//i, '')
    .replace(/^\./, '*.')
    .replace(/:\*$/, '');
  // A range of addresses is not its first address.
  if (/^[\d.:]+\/\d+$/.test(item)) return undefined;
  const hosts = [bare, `[${bare}]`].flatMap((each) =>
    URL.canParse(`http://${each}`) ? new URL(`http://${each}`).hostname.replace(/\.$/, '') : [],
  );
  // The parser drops a default port, which would widen a grant.
  const port = /^(?:[^/@]*@)?(?:\[.*\]|[^/:]*)(:\d+)(?:[/?#]|$)/.exec(bare)?.[1] ?? '';
  return hosts.map((host) => host + port).find((host) => itemFault(list, host) === undefined);
}

function checkRefused(item: SandboxItem, { text, isOn }: ItemContext): Finding | undefined {
  const { list, node } = item;
  const fault = itemFault(list, node.value);
  if (fault === undefined) return undefined;
  const meant = (): string | undefined =>
    sectionOfList[list] === 'network'
      ? meantHost(list, node.value)
      : /^[^*?[\]]+(?=\/[^/]*[*?[\]])/.exec(node.value)?.[0];
  return {
    code: 'sandbox.item',
    severity: isOn ? 'error' : 'warning',
    message: `${quoted(node.value)} ${fault}`,
    at: node,
    fixes: () => [...changeTo(item, meant()), removal(text, item)],
  };
}

const shellVariable = /\$([A-Z_][A-Z0-9_]+)(?=$|[/\\])|%([A-Za-z_]\w{3,})%/g;

/** A denial that names another path than was meant protects nothing, and nothing else would say so. */
function checkSpelling(item: SandboxItem): Finding | undefined {
  const { node } = item;
  const written = node.value;
  const warn = (code: Finding['code'], message: string, meant?: string): Finding => ({
    code,
    severity: 'warning',
    message,
    at: node,
    fixes: () => changeTo(item, meant),
  });
  if (written !== written.trim())
    return warn(
      'value.spaces',
      'The white space at its ends is part of this path. Remove it.',
      written.trim(),
    );
  const braced = written.replace(shellVariable, (_all, posix?: string, windows?: string) =>
    windows === 'USERPROFILE' ? '${userHome}' : `\${${posix ?? windows}}`,
  );
  if (braced !== written || /\$\{(?:command|config|workspaceFolder):|^~[^\\/]/.test(written)) {
    const message =
      'This form is not expanded, so the sandbox takes it for the name of a folder. Write "~/", "${NAME}" or the path.';
    return warn('variable.unexpanded', message, braced === written ? undefined : braced);
  }
  if (!written.includes('\\')) return undefined;
  const message = 'Where the sandbox runs, a backslash does not separate folders. Write "/".';
  return warn(
    'sandbox.item',
    message,
    /^[A-Za-z]:/.test(written) ? undefined : written.replaceAll('\\', '/'),
  );
}

function checkVariables({ node }: SandboxItem, { scope }: ItemContext): Finding | undefined {
  const [unset] = unsetVariables(node.value, scope);
  if (!unset) return undefined;
  const cause =
    unset.form === 'input' || isSecretName(unset.name)
      ? `The sandbox's paths are shown and stored, so ${quoted(unset.text)}, which may be a secret, is not expanded in them. Write the path.`
      : `${unset.name} is not set, so the server does not start in its sandbox. Export it, give it a default, or write the path.`;
  return { code: 'variable.unset', severity: 'warning', message: cause, at: node };
}

const guardedInProject = ['.mcp.json', ...guardedFolders, ...guardedInGit.map((name) => `.git/${name}`)];

function checkWriteGrant(item: SandboxItem, { text, scope, opened }: ItemContext): Finding | undefined {
  if (item.list !== 'allowWrite') return undefined;
  const { home, folder } = scope.places;
  const path = resolveItem(item.list, item.node.value, scope);
  const warn = (message: string, isUseless = true): Finding => ({
    code: 'sandbox.grant',
    severity: 'warning',
    message,
    at: item.node,
    fixes: () => (isUseless ? [removal(text, item)] : []),
  });
  if (isInside(path, home))
    return warn(
      'This opens what the home folder holds, but never that folder itself or its dotfiles. Name the folders that the server needs.',
      false,
    );
  const isClosed = (closed: string): boolean => isInside(closed, path) && !isInside(closed, home);
  if (
    credentialPaths({ home, env: scope.env }).some(isClosed) &&
    !opened.some((open) => isInside(open, path))
  )
    return warn('This is a place of credentials, which the sandbox never opens for writing. Remove it.');
  const guarded = guardedInProject.find((name) => isInside(join(folder, name), path));
  return guarded === undefined
    ? undefined
    : warn(
        `"${guarded}" can hold entries, rules or hooks, so the sandbox never opens it for writing. Remove this.`,
      );
}

export function checkItem(item: SandboxItem, context: ItemContext): Finding | undefined {
  const refused = checkRefused(item, context);
  if (refused || sectionOfList[item.list] === 'network') return refused;
  return checkSpelling(item) ?? checkVariables(item, context) ?? checkWriteGrant(item, context);
}

/** The items that are within their list's limit, and a finding at the first one past it. */
export function withinLimit(
  items: readonly SandboxItem[],
  isOn: boolean,
): { kept: SandboxItem[]; findings: Finding[] } {
  const lists = sandboxLists.map((list) => items.filter((item) => item.list === list));
  const findings = lists.flatMap((all): Finding[] => {
    const texts = new Set<string>();
    const over = all.find(({ node }) => texts.add(node.value).size > maxListItems);
    if (!over) return [];
    const message = `"${over.list}" has more than ${maxListItems} items from here on. Shorten it.`;
    return [{ code: 'sandbox.item', severity: isOn ? 'error' : 'warning', message, at: over.node }];
  });
  return { kept: lists.flatMap((all) => all.slice(0, maxListItems)), findings };
}
