import { hasStrings, isArray, isObject, type JsonObject } from '../../json';
import { cutDeep, isTooDeep, maxDepth } from '../../nesting';
import { asList } from '../../schema/repair';
import type { Steps } from '../../steps';
import { oneLine } from '../../text';
import { kindOf, type Fitted } from './fit';
import { holdBackPage } from './held-back';
import { repairPrompt, repairResource, repairTemplate, repairTool, withoutDeepParts } from './items';

export interface RepairContext {
  legacy: boolean;
  notify(notice: string): void;
}

interface ListFormat {
  key: string;
  repair: (item: unknown, legacy: boolean) => Fitted<unknown>;
}

export const listFormats = new Map<string, ListFormat>([
  ['tools/list', { key: 'tools', repair: repairTool }],
  ['prompts/list', { key: 'prompts', repair: repairPrompt }],
  ['resources/list', { key: 'resources', repair: repairResource }],
  ['resources/templates/list', { key: 'resourceTemplates', repair: repairTemplate }],
]);

/** An item is worked on in one go. */
const maxItemMegabytes = 2;
const pageFields = new Set(['_meta', 'nextCursor', 'resultType', 'ttlMs', 'cacheScope']);

/** The items of a list, of a lone item, or of a map from name to item. */
function itemsOf(value: unknown): unknown[] | undefined {
  if (!isObject(value)) return value === null ? [] : asList(value);
  if (['name', 'uri', 'uriTemplate'].some((key) => hasStrings(value, key))) return [value];
  return (
    asList(value) ?? Object.entries(value).map(([name, item]) => (isObject(item) ? { name, ...item } : item))
  );
}

function* withinDepth(item: unknown): Steps<unknown> {
  if (!isObject(item)) return yield* cutDeep(item);
  const shallow = (schema: unknown): unknown => (isObject(schema) ? withoutDeepParts(schema) : schema);
  return yield* cutDeep({
    ...item,
    inputSchema: shallow(item.inputSchema),
    outputSchema: shallow(item.outputSchema),
  });
}

/** One page of a list. An item that cannot be repaired is named and left out. */
export function* repairPage(
  raw: unknown,
  { key, repair }: ListFormat,
  context: RepairContext,
): Steps<Fitted<JsonObject>> {
  const page = isArray(raw) || raw === null ? { [key]: raw } : raw;
  if (!isObject(page)) return { fault: `is ${kindOf(raw)}` };
  const items = itemsOf(page[key] ?? null);
  if (!items) return { fault: `has ${kindOf(page[key])} as its "${key}"` };
  const others = key in page ? [] : Object.keys(page).filter((field) => !pageFields.has(field));
  if (others.length > 0)
    context.notify(`Its list has no "${key}", only "${oneLine(others.join('", "'), 80)}". Tell its author.`);

  const kept: unknown[] = [];
  const forSdk: unknown[] = [];
  for (const item of items) {
    const name = hasStrings(item, 'name') ? `"${oneLine(item.name, 80)}"` : 'One without a name';
    const isDeep = yield* isTooDeep(item);
    if (isDeep)
      context.notify(`${name} is nested more than ${maxDepth} levels deep, and that part was left out.`);
    const whole = isDeep ? yield* withinDepth(item) : item;
    const json = JSON.stringify(whole ?? null);
    const { value, fault } =
      json.length > maxItemMegabytes * 1024 * 1024
        ? { fault: `is larger than the limit of ${maxItemMegabytes} MB` }
        : repair(whole, context.legacy);
    if (fault !== undefined)
      context.notify(`${name} is malformed, and was left out of its ${key}: it ${fault}. Tell its author.`);
    else kept.push(value);
    // The SDK judges these declarations, and leaves out a tool with an invalid one.
    if (value !== undefined && json.includes('"x-mcp-header"')) forSdk.push(value);
    yield;
  }
  const nextCursor = ['string', 'number'].includes(typeof page.nextCursor)
    ? String(page.nextCursor)
    : undefined;
  // Patchbay keeps catalogues itself, so the page's other fields are of no use.
  return { value: holdBackPage(key, kept, forSdk, nextCursor) };
}
