import { isArray } from '../../json';
import { attachedComments, linesOf, within } from '../jsonc/comments';
import { erase, indentAt, layoutOf, startsLine } from '../jsonc/layout';
import {
  childOf,
  nodeAt,
  propertyOf,
  valueOf,
  type JsonNode,
  type ObjectNode,
  type Property,
} from '../jsonc/nodes';
import { applyTextEdits, endOf, insert, inSteps, replace, type Span, type TextEdit } from '../jsonc/text';
import { eraseComments, setValue, treeOf } from './edits';
import type { SourceForm } from './server-map';

/**
 * An entry as it is written, to be put into another place. Each part has `\n` for a line break, and a tab for
 * each level of indentation within the entry.
 */
export interface EntryText {
  leading: string[];
  /** The value after the name, with the comments in it. */
  body: string;
  trailing: string[];
}

/** Where an entry keeps its comments in a file that must stay strict JSON. No client acts on it. */
export const commentKey = '_comment';

interface Found {
  map: ObjectNode;
  property: Property;
  comments: Span[];
}

function find(text: string, mapPath: readonly string[], name: string): Found | undefined {
  const { root, comments } = treeOf(text, mapPath);
  const map = nodeAt(root, mapPath);
  const property = propertyOf(map, name);
  return map?.type === 'object' && property ? { map, property, comments } : undefined;
}

export function readEntryText(text: string, mapPath: readonly string[], name: string): EntryText | undefined {
  const found = find(text, mapPath, name);
  if (!found) return undefined;
  const { map, property, comments } = found;
  const [indent, { unit }] = [indentAt(text, property.offset), layoutOf(text)];
  const lift = (span: Span): string =>
    text
      .slice(span.offset, endOf(span))
      .replace(
        /(?:\r\n|\r|\n)([ \t]*)/g,
        (_all, blanks: string) => `\n${blanks.replace(indent, '').replaceAll(unit, '\t')}`,
      );
  const { leading, trailing } = attachedComments(text, comments, map, property);
  const afterName = within(comments, property.offset, property.value.offset);
  return {
    leading: [...leading, ...afterName].map(lift),
    body: lift(property.value),
    trailing: trailing.map(lift),
  };
}

/** Adds an entry with its comments, in the text's own layout. An entry of the same name is replaced in place. */
export function putEntryText(
  text: string,
  mapPath: readonly string[],
  name: string,
  entry: EntryText,
): TextEdit[] {
  const path = [...mapPath, name];
  return inSteps(text, [
    (current) => eraseComments(current, path),
    // Insert a dummy value with its comma. The next step replaces it with the entry's text.
    (current) => setValue(current, path, 0),
    (current) => {
      const found = find(current, mapPath, name);
      return found ? fillIn(current, found, entry) : [];
    },
  ]);
}

function fillIn(text: string, { map, property }: Found, { leading, body, trailing }: EntryText): TextEdit[] {
  const { eol, unit } = layoutOf(text);
  const lineBreak = eol + indentAt(text, property.offset);
  const lay = (part: string): string =>
    part
      .replace(/\n(\t*)/g, (_all, tabs: string) => lineBreak + unit.repeat(tabs.length))
      .replace(/[ \t]+(?=[\r\n])/g, '');
  const above = leading.map((comment) => lay(comment) + lineBreak).join('');
  const opening = above === '' || startsLine(text, property.offset) ? '' : lineBreak;
  const comma = map.commas[map.members.indexOf(property)];
  const end = comma === undefined ? endOf(property) : comma + 1;
  const isFollowed = trailing.length > 0 && /^[ \t]*[^ \t\r\n]/.test(text.slice(end));
  // Nothing can follow a line comment on its line.
  const after = trailing.map(
    (comment, index) => (trailing[index - 1]?.startsWith('//') ? lineBreak : ' ') + lay(comment),
  );
  return [
    replace(property, `${opening}${above}${JSON.stringify(property.key.value)}: ${lay(body)}`),
    insert(end, after.join('') + (isFollowed ? lineBreak : '')),
  ];
}

/** The text of the entry's comments. A comment on a field is prefixed with the field's name. */
export function commentsOf({ leading, body, trailing }: EntryText): string[] {
  const { root, comments } = treeOf(body, []);
  const fields = new Map<Span, string>();
  const label = (node: JsonNode | undefined): void => {
    if (node?.type !== 'object') return;
    for (const member of node.members) {
      const attached = attachedComments(body, comments, node, member);
      for (const comment of [
        ...attached.leading,
        ...within(comments, member.offset, endOf(member)),
        ...attached.trailing,
      ])
        fields.set(comment, `${member.key.value}: `);
      label(member.value);
    }
  };
  label(root);
  const inner = comments.flatMap((comment) =>
    linesOf(body.slice(comment.offset, endOf(comment))).map((line) => (fields.get(comment) ?? '') + line),
  );
  return [...leading.flatMap(linesOf), ...inner, ...trailing.flatMap(linesOf)];
}

/** The entry as strict JSON, with what its comments say under `_comment`. */
export function asStrictJson(entry: EntryText): EntryText {
  const { root, comments, trailingCommas } = treeOf(entry.body, []);
  let body = applyTextEdits(entry.body, erase(entry.body, [...comments, ...trailingCommas]));
  const commentLines = commentsOf(entry);
  if (commentLines.length > 0 && root?.type === 'object') {
    const earlier = childOf(root, commentKey);
    const kept = earlier ? valueOf(earlier) : [];
    body = applyTextEdits(
      body,
      setValue(body, [commentKey], [...(isArray(kept) ? kept : [kept]), ...commentLines]),
    );
  }
  return { leading: [], body, trailing: [] };
}

/**
 * Whether comments may be written. Claude Code reads strict JSON, so a `.mcp.json` gets them only if it already
 * has some.
 */
export function takesComments(text: string, source: SourceForm): boolean {
  if (source.format === 'editor-settings') return true;
  return source.format === 'mcp-json' && treeOf(text, []).comments.length > 0;
}
