import { isDeepStrictEqual } from 'node:util';
import { getLocation } from 'jsonc-parser';
import { isObject, type JsonObject } from '../../json';
import { attachedComments } from '../jsonc/comments';
import { erase } from '../jsonc/layout';
import { appendMember, insertRoot, removeMembers, replaceNode } from '../jsonc/node-edits';
import { childOf, kindOf, nodeAt, valueOf, type JsonNode, type ObjectNode } from '../jsonc/nodes';
import { describeFault } from '../jsonc/syntax';
import { inSteps, positionOf, type Span, type TextEdit } from '../jsonc/text';
import { readTree, SyntaxFault, type Tree } from '../jsonc/tree';
import { findServerMap, focusOf, type SourceForm } from './server-map';

type Path = readonly (string | number)[];

/** Throws for a text that does not parse, which no edit may touch. */
export function treeOf(text: string, focus: Path): Tree {
  const tree = readTree(text, focus);
  if (!(tree instanceof SyntaxFault)) return tree;
  const { at, message } = describeFault(text, tree);
  throw new Error(
    `The file has a syntax error at ${positionOf(text, at.offset)}, which must be corrected first. ${message}`,
  );
}

const rootOf = (text: string, focus: Path): JsonNode | undefined => treeOf(text, focus).root;

/** The keys that lead to the value or the property that is written here. */
export function pathTo(text: string, { offset }: Span): string[] {
  return getLocation(text, offset).path.map(String);
}

function wrongKind(path: Path, node: JsonNode, expected: string): Error {
  const label = path.length > 0 ? `"${path.join('.')}"` : 'The file';
  return new Error(`${label} is ${kindOf(node)} where ${expected} is expected. Correct it, then try again.`);
}

const isNull = (node: JsonNode): boolean => node.type === 'literal' && node.value === null;

function nest(path: Path, value: unknown): unknown {
  return path.reduceRight((inner, step) => (typeof step === 'number' ? [inner] : { [step]: inner }), value);
}

function put(text: string, root: JsonNode | undefined, path: Path, value: unknown): TextEdit[] {
  if (!root) return [insertRoot(text, nest(path, value))];
  let node = root;
  for (const [depth, step] of path.entries()) {
    const child = childOf(node, step);
    if (!child) {
      const rest = nest(path.slice(depth + 1), value);
      if (node.type === 'object' && typeof step === 'string') return appendMember(text, node, rest, step);
      if (node.type === 'array' && typeof step === 'number') return appendMember(text, node, rest);
      if (isNull(node)) return [replaceNode(text, node, nest([step], rest))];
      throw wrongKind(path.slice(0, depth), node, typeof step === 'string' ? 'an object' : 'a list');
    }
    node = child;
  }
  if (isDeepStrictEqual(valueOf(node), value)) return [];
  return node.type === 'object' && isObject(value)
    ? merge(text, node, path, value)
    : [replaceNode(text, node, value)];
}

/** Changes an object key by key, so that the comments and layout of what stays are kept. */
function merge(text: string, node: ObjectNode, path: Path, value: JsonObject): TextEdit[] {
  const wanted = new Map(Object.entries(value));
  for (const { key } of node.members) if (!wanted.has(key.value)) wanted.set(key.value, undefined);
  const changed = [...wanted].filter(([key, item]) => {
    const old = childOf(node, key);
    return !isDeepStrictEqual(old && valueOf(old), item);
  });
  return inSteps(
    text,
    changed.map(
      ([key, item]) =>
        (current) =>
          setValue(current, [...path, key], item),
    ),
  );
}

function remove(text: string, root: JsonNode | undefined, path: Path): TextEdit[] {
  const parent = nodeAt(root, path.slice(0, -1));
  const step = path.at(-1);
  if (parent?.type === 'array')
    return removeMembers(
      text,
      parent,
      parent.members.filter((_item, index) => index === step),
    );
  if (parent?.type !== 'object') return [];
  // Remove every duplicate of the key, or an earlier one would take effect.
  return removeMembers(
    text,
    parent,
    parent.members.filter(({ key }) => key.value === step),
  );
}

/** Sets the value at a path, creating what leads to it. `undefined` removes it. */
export function setValue(text: string, path: Path, value: unknown): TextEdit[] {
  const root = rootOf(text, path);
  return value === undefined ? remove(text, root, path) : put(text, root, path, value);
}

/** Adds or replaces a server where the text already keeps its servers. */
export function setServer(text: string, source: SourceForm, name: string, value: JsonObject): TextEdit[] {
  const root = rootOf(text, focusOf(source));
  return put(text, root, [...findServerMap(root, source).path, name], value);
}

/** Also removes the comments attached to the server. */
export function removeServer(text: string, source: SourceForm, name: string): TextEdit[] {
  const path = [...serverMapPath(text, source), name];
  return inSteps(text, [
    (current) => eraseComments(current, path),
    (current) => setValue(current, path, undefined),
  ]);
}

/** The keys that lead to a source's servers in this text. */
export function serverMapPath(text: string, source: SourceForm): readonly string[] {
  return findServerMap(rootOf(text, focusOf(source)), source).path;
}

/** Erases the comments above and beside the property at a path, and each duplicate of it. */
export function eraseComments(text: string, path: Path): TextEdit[] {
  const { root, comments } = treeOf(text, path);
  const parent = nodeAt(root, path.slice(0, -1));
  if (parent?.type !== 'object') return [];
  const attached = parent.members
    .filter(({ key }) => key.value === path.at(-1))
    .map((member) => attachedComments(text, comments, parent, member));
  return erase(
    text,
    attached.flatMap(({ leading, trailing }) => [...leading, ...trailing]),
  );
}

/** An entry as it is written, with the keys that we do not know. */
export function rawEntry(text: string, source: SourceForm, name: string): JsonObject | undefined {
  const node = childOf(findServerMap(rootOf(text, focusOf(source)), source).node, name);
  const value = node && valueOf(node);
  return isObject(value) ? value : undefined;
}

/** Creates the list if need be. A lone string counts as a list of one. */
export function appendToList(text: string, path: readonly string[], item: string): TextEdit[] {
  const root = rootOf(text, path);
  const list = nodeAt(root, path);
  if (!list || isNull(list)) return put(text, root, path, [item]);
  if (list.type === 'string') return list.value === item ? [] : put(text, root, path, [list.value, item]);
  if (list.type !== 'array') throw wrongKind(path, list, 'a list');
  return list.members.some((member) => valueOf(member) === item) ? [] : appendMember(text, list, item);
}

export function removeFromList(text: string, path: readonly string[], item: string): TextEdit[] {
  const list = nodeAt(rootOf(text, path), path);
  if (list?.type === 'string' && list.value === item) return [replaceNode(text, list, [])];
  if (list?.type !== 'array') return [];
  return removeMembers(
    text,
    list,
    list.members.filter((member) => valueOf(member) === item),
  );
}

/** Removes a list or a map that holds nothing, not even a comment. */
export function dropIfEmpty(text: string, path: Path): TextEdit[] {
  const node = nodeAt(rootOf(text, path), path);
  const isEmpty =
    node !== undefined && /^[[{]\s*[\]}]$/.test(text.slice(node.offset, node.offset + node.length));
  return isEmpty ? setValue(text, path, undefined) : [];
}
