import { editFix, quoted } from '../../lint/problem';
import { formatInline } from '../jsonc/layout';
import { kindOf, type Property } from '../jsonc/nodes';
import { replace } from '../jsonc/text';
import type { Entry } from './entry';
import type { ParseContext } from './parse-context';

/** Undefined for a value that names no tools, such as the descriptions that some registries keep under `tools`. */
function readNames({ key, value }: Property, context: ParseContext): string[] | undefined {
  const items = value.type === 'array' ? value.members : [value];
  const texts = items.filter((item) => item.type === 'string');
  const names = texts.map((item) => item.value);
  const isUsable = names.length > 0 || items.length === 0;
  if (value.type !== 'array' || names.length < items.length) {
    const found = value.type === 'array' ? 'holds more than names' : `is ${kindOf(value)}`;
    const message = `${quoted(key.value)} ${found}, so Copilot skips this server. Write a list of tool names.`;
    context.unportable('value.type', value, message, () =>
      isUsable ? [editFix('Write it as a list', [replace(value, formatInline(names))])] : [],
    );
  }
  for (const item of texts) {
    if (!item.value.includes('*') || (item.value === '*' && key.value === 'tools')) continue;
    const message = `Copilot and Patchbay take ${quoted(item.value)} as a tool's name, not as a pattern. Write each name in full.`;
    context.warn('tools.pattern', item, message);
  }
  return isUsable ? names : undefined;
}

/** Reads Copilot's `tools` and `excludeTools`. A list that leaves every tool on offer is not kept. */
export function readToolLists(
  entry: Entry,
  fields: ReadonlyMap<string, Property>,
  context: ParseContext,
): void {
  for (const field of ['tools', 'excludeTools'] as const) {
    const property = fields.get(field);
    const names = property && readNames(property, context);
    if (!property || !names || (field === 'tools' ? names.includes('*') : names.length === 0)) continue;
    entry[field] = names;
    const message =
      names.length === 0
        ? 'With an empty "tools", Copilot and Patchbay offer no tool, and Claude Code offers all. For all, write ["*"].'
        : `Claude Code ignores "${field}" and offers every tool. Guard it, and the list holds there too.`;
    context.unportable('key.unportable', property.key, message);
  }
}
