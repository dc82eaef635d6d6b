import type { Span } from './text';

export type JsonNode = ObjectNode | ArrayNode | StringNode | LiteralNode;
export type Container = ObjectNode | ArrayNode;

export interface ObjectNode extends Span {
  type: 'object';
  members: Property[];
  /** The offset of the comma after each member that has one. */
  commas: number[];
}

export interface ArrayNode extends Span {
  type: 'array';
  members: JsonNode[];
  commas: number[];
}

export interface StringNode extends Span {
  type: 'string';
  value: string;
}

export interface LiteralNode extends Span {
  type: 'literal';
  value: number | boolean | null;
}

export interface Property extends Span {
  key: StringNode;
  value: JsonNode;
}

/** Of duplicate keys the last wins, as in `JSON.parse`. */
export function propertyOf(node: JsonNode | undefined, key: string): Property | undefined {
  return node?.type === 'object' ? node.members.findLast((member) => member.key.value === key) : undefined;
}

export function childOf(node: JsonNode | undefined, step: string | number): JsonNode | undefined {
  if (typeof step === 'string') return propertyOf(node, step)?.value;
  return node?.type === 'array' ? node.members[step] : undefined;
}

export function nodeAt(root: JsonNode | undefined, path: readonly (string | number)[]): JsonNode | undefined {
  return path.reduce(childOf, root);
}

export function valueOf(node: JsonNode): unknown {
  if (node.type === 'array') return node.members.map(valueOf);
  if (node.type !== 'object') return node.value;
  return Object.fromEntries(node.members.map(({ key, value }) => [key.value, valueOf(value)]));
}

/** The kind of value, worded for a message: "a list", "a number". */
export function kindOf(node: JsonNode): string {
  if (node.type === 'literal') return typeof node.value === 'number' ? 'a number' : String(node.value);
  return { object: 'an object', array: 'a list', string: 'a string' }[node.type];
}

/** Maps a range of a string's value to its span in the text, allowing for escape sequences. */
export function spanWithin(text: string, node: StringNode, index: number, length: number): Span {
  if (node.length === node.value.length + 2) return { offset: node.offset + 1 + index, length };
  const advance = (from: number, characters: number): number => {
    let offset = from;
    for (let left = characters; left > 0; left--)
      offset += text[offset] !== '\\' ? 1 : text[offset + 1] === 'u' ? 6 : 2;
    return offset;
  };
  const offset = advance(node.offset + 1, index);
  return { offset, length: advance(offset, length) - offset };
}
