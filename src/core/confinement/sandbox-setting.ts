// One server's value in `patchbay.sandbox`. It has an entry's two keys, and the editor takes it as it was typed.
import {
  mapLists,
  sandboxLists,
  sectionOfList,
  type SandboxList,
  type SandboxLists,
} from '../config/entries/sandbox-keys';
import { isArray, isObject, stringsOf, valueAt, type JsonObject } from '../json';
import { oneLine } from '../text';

/** What one entry or one level of the settings says about a sandbox. */
export interface SandboxPart {
  isOn: boolean | undefined;
  /** Undefined for a list that it does not have, which differs from an empty one. */
  lists: Record<SandboxList, string[] | undefined>;
  /** Why it cannot be read. It may have been meant to restrict, so then the server does not start. */
  fault?: string;
}

const sections = [...new Set(Object.values(sectionOfList))];

export function listsIn(sandbox: unknown): SandboxPart['lists'] {
  return mapLists((list) => {
    const items = valueAt(sandbox, [sectionOfList[list], list]);
    return items === undefined ? undefined : stringsOf(items);
  });
}

function faultIn(value: unknown, keys: readonly string[], name: string): string | undefined {
  if (!isObject(value)) return `${name} is not an object`;
  const unknown = Object.keys(value).find((key) => !keys.includes(key));
  return unknown === undefined ? undefined : `"${oneLine(unknown, 80)}" is not a key of ${name}`;
}

function faultInSandbox(sandbox: unknown): string | undefined {
  const inSections = sections.map((section) => {
    const lists = sandboxLists.filter((list) => sectionOfList[list] === section);
    return faultIn(valueAt(sandbox, [section]) ?? {}, lists, `"${section}"`);
  });
  const inLists = sandboxLists.map((list) => {
    const items = valueAt(sandbox, [sectionOfList[list], list]) ?? [];
    const isRead = stringsOf(items).length === (isArray(items) ? items.length : 1);
    return isRead ? undefined : `"${list}" is not a list of strings`;
  });
  return [faultIn(sandbox, sections, '"sandbox"'), ...inSections, ...inLists].find(Boolean);
}

/** `true`, and sections without a `sandbox` around them, can only mean that the sandbox is wanted. */
function inUsualForm(value: unknown): unknown {
  if (typeof value === 'boolean') return { sandboxEnabled: value };
  if (!isObject(value) || 'sandbox' in value || !sections.some((section) => section in value)) return value;
  const { sandboxEnabled = true, ...sandbox } = value;
  return { sandboxEnabled, sandbox };
}

export function readSandboxSetting(typed: unknown): SandboxPart {
  const value = inUsualForm(typed);
  const [isOn, sandbox = {}] = ['sandboxEnabled', 'sandbox'].map((key) => valueAt(value, [key]));
  const fault =
    faultIn(value, ['sandboxEnabled', 'sandbox'], 'its value') ??
    (typeof (isOn ?? true) === 'boolean' ? faultInSandbox(sandbox) : '"sandboxEnabled" is not true or false');
  return {
    isOn: typeof isOn === 'boolean' ? isOn : undefined,
    lists: listsIn(sandbox),
    fault: fault && `In the setting patchbay.sandbox, ${fault}. Correct it.`,
  };
}

/** The value with a change made, in the usual form. The items are added to those of the list. */
export function changeSandboxSetting(
  typed: unknown,
  change: { isOn: boolean } | { list: keyof SandboxLists; items: readonly string[] },
): JsonObject {
  const objectOf = (value: unknown): JsonObject => (isObject(value) ? value : {});
  const value = objectOf(inUsualForm(typed));
  if ('isOn' in change) return { ...value, sandboxEnabled: change.isOn };
  const { list, items } = change;
  const sandbox = objectOf(value.sandbox);
  const section = objectOf(sandbox[sectionOfList[list]]);
  const all = [...new Set([...stringsOf(section[list]), ...items])];
  return { ...value, sandbox: { ...sandbox, [sectionOfList[list]]: { ...section, [list]: all } } };
}
