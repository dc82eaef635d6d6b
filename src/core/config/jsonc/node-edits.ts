import { erase, formatBlock, formatInline, indentAt, layoutOf, startsLine } from './layout';
import type { Container, JsonNode, ObjectNode, Property } from './nodes';
import { endOf, insert, replace, type Span, type TextEdit } from './text';

// The `modify` of jsonc-parser deletes the comments next to what it removes, and reformats the lines next
// to what it adds. These edits touch nothing but the member and its comma.

/** Gives a value to a text that holds only blanks and comments. */
export function insertRoot(text: string, value: unknown): TextEdit {
  const layout = layoutOf(text);
  const lead = /^\uFEFF?$|[\r\n]$/.test(text) ? '' : layout.eol;
  return insert(text.length, lead + formatBlock(value, layout, '') + layout.eol);
}

export function replaceNode(text: string, node: JsonNode, value: unknown): TextEdit {
  const inline = !/[\r\n]/.test(text);
  const indent = indentAt(text, node.offset);
  return replace(node, inline ? formatInline(value) : formatBlock(value, layoutOf(text), indent));
}

export function renameKey(property: Property, key: string): TextEdit {
  return replace(property.key, JSON.stringify(key));
}

/** Replaces a part of a string, given where that part is written. */
export function replaceInString(span: Span, content: string): TextEdit {
  return replace(span, JSON.stringify(content).slice(1, -1));
}

/** Adds a last member: a property when there is a key, and otherwise an item. */
export function appendMember(text: string, parent: Container, value: unknown, key?: string): TextEdit[] {
  const layout = layoutOf(text);
  const label = key === undefined ? '' : `${JSON.stringify(key)}: `;
  const last = parent.members.at(-1);
  if (last && !startsLine(text, last.offset))
    return [insert(endOf(last), `, ${label}${formatInline(value)}`)];

  const close = endOf(parent) - 1;
  const contentEnd = parent.offset + text.slice(parent.offset, close).trimEnd().length;
  const outer = indentAt(text, parent.offset);
  const indent = last ? indentAt(text, last.offset) : outer + layout.unit;
  const line = layout.eol + indent + label + formatBlock(value, layout, indent);
  if (!last) {
    const gap = { offset: contentEnd, length: close - contentEnd };
    const hasBreak = /[\r\n]/.test(text.slice(contentEnd, close));
    return [hasBreak ? insert(contentEnd, line) : replace(gap, line + layout.eol + outer)];
  }
  if (parent.commas.length === parent.members.length) return [insert(contentEnd, `${line},`)];
  if (contentEnd === endOf(last)) return [insert(contentEnd, `,${line}`)];
  return [insert(endOf(last), ','), insert(contentEnd, line)];
}

/** Adds a property before a sibling, on its own line if the sibling is on its own line. */
export function insertBefore(text: string, sibling: Property, key: string, value: unknown): TextEdit {
  const gap = gapBefore(text, sibling);
  return insert(sibling.offset, `${JSON.stringify(key)}: ${formatInline(value)},${gap}`);
}

export function insertAfter(text: string, sibling: Property, key: string, value: unknown): TextEdit {
  const gap = gapBefore(text, sibling);
  return insert(endOf(sibling), `,${gap}${JSON.stringify(key)}: ${formatInline(value)}`);
}

/** What separates a member from the one before it: a new line or a space. */
export function gapBefore(text: string, member: Span): string {
  return startsLine(text, member.offset) ? layoutOf(text).eol + indentAt(text, member.offset) : ' ';
}

export function removeMembers(text: string, parent: Container, removed: readonly Span[]): TextEdit[] {
  if (removed.length === 0) return [];
  const members: readonly Span[] = parent.members;
  const gone = new Set(removed);
  const lastKept = members.findLastIndex((member) => !gone.has(member));
  const hadTrailingComma = parent.commas.length === members.length;
  const spans = members.flatMap((member, index) => {
    const offset = parent.commas[index];
    const comma = offset === undefined ? [] : [{ offset, length: 1 }];
    if (gone.has(member)) return [member, ...comma];
    return index === lastKept && !hadTrailingComma ? comma : [];
  });
  const inside = { offset: parent.offset + 1, length: parent.length - 2 };
  return lastKept < 0 && isBlankBetween(text, inside, spans) ? [replace(inside, '')] : erase(text, spans);
}

function isBlankBetween(text: string, whole: Span, parts: readonly Span[]): boolean {
  const starts = [whole.offset, ...parts.map(endOf)];
  return starts.every(
    (start, index) => text.slice(start, parts[index]?.offset ?? endOf(whole)).trim() === '',
  );
}

/** Puts an object under a key of a new object, one level further in. */
export function wrapObject(text: string, node: ObjectNode, key: string): TextEdit {
  const { eol, unit } = layoutOf(text);
  const written = text.slice(node.offset, endOf(node));
  const label = `${JSON.stringify(key)}: `;
  if (!/[\r\n]/.test(written)) return replace(node, `{ ${label}${written} }`);
  return replace(node, `{${eol}${unit}${label}${written.replace(/[\r\n](?![\r\n])/g, `$&${unit}`)}${eol}}`);
}
