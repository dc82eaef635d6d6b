// Which sandbox a server gets, from its entry, the repository's settings and the user's.
import type { StdioEntry } from '../config/entries/entry';
import {
  itemFault,
  mapLists,
  maxListItems,
  sandboxLists,
  sectionOfList,
  withoutTrailingGlob,
  type SandboxList,
  type SandboxLists,
} from '../config/entries/sandbox-keys';
import { unsetVariables, type VariableScope } from '../config/entries/variables';
import { oneLine } from '../text';
import { pathIn } from './place';
import { listsIn, readSandboxSetting, type SandboxPart } from './sandbox-setting';
import { mostSpecific, type ServerSetting } from './settings';

/** Its paths are absolute. */
export interface Sandbox extends SandboxLists {
  /** Why it cannot be set up as it is written. */
  fault?: string;
}

/** What the repository says of a sandbox, as far as that counts. An approval keeps it, so its form is stored. */
export interface RepositorySandbox extends SandboxLists {
  isOn: boolean;
}

export interface Sandboxes {
  /** Undefined for a server that runs without one. */
  sandbox: Sandbox | undefined;
  repository: RepositorySandbox;
  /** Whether the user's own settings turn it on. */
  isUsers: boolean;
}

export const grantLists: readonly SandboxList[] = ['allowWrite', 'allowRead', 'allowedDomains'];

export function resolveItem(list: SandboxList, item: string, scope: VariableScope): string {
  return sectionOfList[list] === 'network' ? item.toLowerCase() : pathIn(scope, withoutTrailingGlob(item));
}

function faultOfList(list: SandboxList, items: readonly string[], scope: VariableScope): string | undefined {
  if (items.length > maxListItems) return `"${list}" has more than ${maxListItems} items. Shorten it.`;
  return items
    .map((item) => {
      const [unset] = unsetVariables(item, scope);
      const fault =
        itemFault(list, item) ?? (unset && `needs ${unset.text}, which is not set. Write the path.`);
      return fault && `"${oneLine(item, 200)}" in "${list}" ${fault}`;
    })
    .find(Boolean);
}

export function sandboxesOf(
  entry: StdioEntry,
  isShared: boolean,
  settings: readonly ServerSetting[],
  scope: VariableScope,
): Sandboxes {
  const parts = settings.map((setting) => ({ ...setting, ...readSandboxSetting(setting.value) }));
  const own = parts.filter(({ shared }) => !shared);
  const shared = parts.filter(({ shared }) => shared);
  const written: SandboxPart = { isOn: entry.sandboxEnabled, lists: listsIn(entry.sandbox) };
  const itemsOf = (from: readonly SandboxPart[], list: SandboxList): string[] =>
    from.flatMap(({ lists }) => lists[list] ?? []);

  const fromRepository = mapLists((list) => {
    const ofEntry = isShared ? [written] : [];
    // Nobody approves a repository's settings, so they grant nothing. A list of the user's is their last word.
    if (!grantLists.includes(list)) return itemsOf([...ofEntry, ...shared], list);
    return list === 'allowRead' || own.some(({ lists }) => lists[list]) ? [] : itemsOf(ofEntry, list);
  });
  const all = mapLists((list) => [
    ...fromRepository[list],
    ...itemsOf(isShared || list === 'allowRead' ? own : [written, ...own], list),
  ]);
  const resolved = (lists: SandboxLists): SandboxLists =>
    mapLists((list) => [
      ...new Set(lists[list].slice(0, maxListItems).map((item) => resolveItem(list, item, scope))),
    ]);

  const choices = mostSpecific(own.filter(({ isOn }) => isOn !== undefined));
  const isUsers = choices.some(({ isOn }) => isOn);
  const isAskedFor = shared.some(({ isOn }) => isOn);
  const unread = parts.find(({ fault }) => fault)?.fault;
  const isOn = choices.length > 0 ? isUsers : isAskedFor || written.isOn === true || unread !== undefined;
  const fault = unread ?? sandboxLists.map((list) => faultOfList(list, all[list], scope)).find(Boolean);
  return {
    sandbox: isOn ? { ...resolved(all), fault } : undefined,
    repository: { isOn: isAskedFor || (isShared && written.isOn === true), ...resolved(fromRepository) },
    isUsers,
  };
}
