// Several guides and clients put an entry's fields into an object: `"transport": { "type": …, "url": … }`.
import { editFix } from '../../lint/problem';
import { erase, indentAt } from '../jsonc/layout';
import { removeMembers } from '../jsonc/node-edits';
import { propertyOf, type ObjectNode, type Property } from '../jsonc/nodes';
import { applyTextEdits, endOf, replace, type TextEdit } from '../jsonc/text';
import { entryVocabulary, readFields, type Fields } from './fields';
import type { ParseContext } from './parse-context';
import { isNestedTransport } from './server-map';

export interface EntryFields extends Fields {
  /** The object in which a field is written. */
  parentOf: (property: Property) => ObjectNode;
}

/** An entry's fields, with those of a nested `transport`. Where both have a field, the entry's own counts. */
export function readEntryFields(node: ObjectNode, context: ParseContext): EntryFields {
  const holder = node.members.findLast(isNestedTransport);
  // An entry that is complete without the object means the same to every client, which all ignore it.
  const isComplete =
    holder && propertyOf(node, 'type') && (propertyOf(node, 'command') ?? propertyOf(node, 'url'));
  if (holder?.value.type !== 'object' || isComplete) {
    const { found, typos, unused } = readFields(node, entryVocabulary, context);
    return { found, typos, unused, parentOf: () => node };
  }

  const nested = holder.value;
  const own = readFields(node, entryVocabulary, context, holder);
  const inner = readFields(nested, entryVocabulary, context);
  const overridden = [...inner.found].flatMap(([field, property]) => (own.found.has(field) ? property : []));
  const message = 'Claude Code and Copilot do not look inside "transport". Move its keys up into the entry.';
  context.unportable('key.nested', holder.key, message, () => [
    editFix('Move the keys up into the entry', unwrap(context.text, node, holder, nested, overridden)),
  ]);
  return {
    found: new Map([...inner.found, ...own.found]),
    typos: new Map([...inner.typos, ...own.typos]),
    unused: new Map([...own.unused, ...inner.unused]),
    parentOf: (property) => (nested.members.includes(property) ? nested : node),
  };
}

/** Takes the key and its braces away, and keeps the comments between them. */
function unwrap(
  text: string,
  entry: ObjectNode,
  holder: Property,
  nested: ObjectNode,
  dropped: readonly Property[],
): TextEdit[] {
  const kept = nested.members.filter((member) => !dropped.includes(member));
  const [first, last] = [kept[0], kept.at(-1)];
  if (!first || !last) return removeMembers(text, entry, [holder]);
  const commas = nested.members.flatMap((member, index) => {
    const offset = nested.commas[index];
    return offset !== undefined && (member === last || dropped.includes(member)) ? { offset, length: 1 } : [];
  });
  const start = nested.offset + 1;
  const edits = erase(text, [...dropped, ...commas]).map((edit) => ({
    ...edit,
    offset: edit.offset - start,
  }));
  const beforeBrace = text.slice(holder.offset, nested.offset).replace(/^"[^"]*"|:(?=\s*(?:\/[/*]|$))/g, '');
  const [outer, indent] = [indentAt(text, holder.offset), indentAt(text, first.offset)];
  const inside = (beforeBrace + applyTextEdits(text.slice(start, endOf(nested) - 1), edits))
    .replace(/(?<=[\r\n])[ \t]+/g, (blanks) => blanks.replace(indent, outer))
    .trimStart();
  // A line comment needs the line break after it.
  const endsInComment = /\/[/*]/.test(text.slice(endOf(last), endOf(nested)));
  return [replace(holder, endsInComment ? inside : inside.trimEnd())];
}
