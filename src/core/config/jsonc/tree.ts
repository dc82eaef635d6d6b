import { printParseErrorCode, visit } from 'jsonc-parser';
import { maxNesting, maxStateBytes } from '../limits';
import type { Container, JsonNode, StringNode } from './nodes';
import { endOf, type Span } from './text';

export interface Tree {
  /** Absent when the text holds no value. */
  root: JsonNode | undefined;
  comments: Span[];
  trailingCommas: Span[];
}

export class SyntaxFault extends Error {
  constructor(
    readonly kind: ReturnType<typeof printParseErrorCode> | 'TooLong' | 'TooDeep',
    readonly span: Span,
    /** Where the value before the fault ends. */
    readonly previousEnd = 0,
  ) {
    super(kind);
  }
}

/**
 * Parses JSON with comments, up to the first syntax error. Objects and arrays that are not on the path `focus` are
 * checked but left empty, so that the rest of a large file costs no memory.
 */
export function readTree(
  text: string,
  focus: readonly (string | number)[] = [],
  maxLength = maxStateBytes,
): Tree | SyntaxFault {
  if (text.length > maxLength) return new SyntaxFault('TooLong', { offset: 0, length: 1 });
  const tree: Tree = { root: undefined, comments: [], trailingCommas: [] };
  const open: Container[] = [];
  let parent: Container | undefined;
  let key: StringNode | undefined;
  let skippedDepth = 0;
  let previousEnd = 0;

  const add = (node: JsonNode): void => {
    if (!parent) tree.root = node;
    else if (parent.type === 'array') parent.members.push(node);
    else if (key)
      parent.members.push({ offset: key.offset, length: endOf(node) - key.offset, key, value: node });
  };
  const begin = (node: Container): void => {
    if (open.length + skippedDepth >= maxNesting) throw new SyntaxFault('TooDeep', node);
    if (skippedDepth > 0) {
      skippedDepth++;
      return;
    }
    const step = focus[open.length - 1];
    if (typeof step === 'string' && key?.value !== step) skippedDepth = 1;
    add(node);
    open.push((parent = node));
  };
  const end = (offset: number): void => {
    previousEnd = offset + 1;
    if (skippedDepth > 0 && --skippedDepth > 0) return;
    const node = open.pop();
    if (!node) return;
    node.length = offset + 1 - node.offset;
    const comma = node.commas[node.members.length - 1];
    if (comma !== undefined) tree.trailingCommas.push({ offset: comma, length: 1 });
    parent = open.at(-1);
    const property = parent?.type === 'object' ? parent.members.at(-1) : undefined;
    if (property) property.length = offset + 1 - property.offset;
  };

  try {
    visit(
      text.startsWith('\uFEFF') ? ` ${text.slice(1)}` : text,
      {
        onObjectBegin: (offset) => begin({ type: 'object', offset, length: 1, members: [], commas: [] }),
        onArrayBegin: (offset) => begin({ type: 'array', offset, length: 1, members: [], commas: [] }),
        onObjectEnd: end,
        onArrayEnd: end,
        onObjectProperty: (value, offset, length) => {
          if (skippedDepth === 0) key = { type: 'string', offset, length, value };
        },
        onLiteralValue: (value: string | number | boolean | null, offset, length) => {
          previousEnd = offset + length;
          if (skippedDepth > 0) return;
          if (typeof value === 'string') add({ type: 'string', offset, length, value });
          else add({ type: 'literal', offset, length, value });
        },
        onSeparator: (character, offset) => {
          if (skippedDepth === 0 && character === ',') parent?.commas.push(offset);
        },
        onComment: (offset, length) => tree.comments.push({ offset, length }),
        onError: (code, offset, length) => {
          throw new SyntaxFault(printParseErrorCode(code), { offset, length }, previousEnd);
        },
      },
      { allowTrailingComma: true, allowEmptyContent: true },
    );
  } catch (error) {
    if (error instanceof SyntaxFault) return error;
    throw error;
  }
  return tree;
}
