import { nodeAt, propertyOf, type JsonNode, type Property } from '../jsonc/nodes';
import type { Source } from '../sources/source';
import { nearest } from './spelling';

export type SourceForm = Pick<Source, 'format' | 'pointer'>;

/** Where a text keeps its servers, or would keep them. */
export interface ServerMap {
  /** Empty for a flat map, whose servers stand among the root's other keys. */
  path: readonly string[];
  node: JsonNode | undefined;
}

export const wrapperKey = 'mcpServers';

const entryKeys = ['command', 'url', 'serverUrl', 'httpUrl', 'type', 'args'];

/** A typo such as `comand` counts too. Otherwise a flat map with only that server would get no diagnostic. */
export function looksLikeEntry(node: JsonNode): boolean {
  if (node.type !== 'object') return false;
  return (
    node.members.some(({ key, value }) => value.type !== 'object' && entryKeys.includes(key.value)) ||
    node.members.some(({ key, value }) => value.type === 'string' && nearest(key.value, ['command', 'url']))
  );
}

export function isNestedTransport({ key, value }: Property): boolean {
  return value.type === 'object' && /^transport$/i.test(key.value);
}

/** Also takes an entry with a nested `transport`. Ask it only of what cannot be a map that holds a server of that name. */
export function looksLikeServer(node: JsonNode): boolean {
  if (looksLikeEntry(node)) return true;
  const entries = node.type === 'object' ? node.members.filter(({ value }) => looksLikeEntry(value)) : [];
  return entries.length > 0 && entries.every(isNestedTransport);
}

/** Whether this is `mcpServers` in any client's spelling, or a typo of it. */
export function isWrapper({ key, value }: Property): boolean {
  if (looksLikeEntry(value) || value.type !== 'object') return false;
  return nearest(key.value, [wrapperKey, 'servers']) !== undefined;
}

/** JSON has no comments, so people write keys such as `"_comment"` and `"//"`. */
export function isRemark(key: string): boolean {
  return /^(?:[_$#]|\/\/|(?:comment|note|description)s?$)/i.test(key);
}

/** Whether a key of the map stands for a server, however faulty. A flat map shares the root with other keys. */
export function isServer({ key, value }: Property, flat: boolean): boolean {
  if (looksLikeEntry(value)) return true;
  // A server can well be called "notes".
  if (value.type === 'object') return !/^[_$#/]/.test(key.value);
  return !flat && !isRemark(key.value);
}

/** The part of a text that has to be read in full. */
export function focusOf(source: SourceForm): readonly string[] {
  return source.format === 'mcp-json' ? [] : source.pointer;
}

export function findServerMap(root: JsonNode | undefined, source: SourceForm): ServerMap {
  const node = nodeAt(root, source.pointer);
  if (node || source.format !== 'mcp-json' || root?.type !== 'object') return { path: source.pointer, node };
  const wrapper = root.members.findLast(
    (member) => isWrapper(member) && propertyOf(root, member.key.value) === member,
  );
  if (wrapper) return { path: [wrapper.key.value], node: wrapper.value };
  const flat = !looksLikeEntry(root) && root.members.some(({ value }) => looksLikeServer(value));
  return flat ? { path: [], node: root } : { path: source.pointer, node };
}
