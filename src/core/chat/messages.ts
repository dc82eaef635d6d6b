import { hasStrings, isArray, isObject, type JsonObject } from '../json';
import type { Part } from '../llm/result-parts';

export interface ToolCall {
  type: 'call';
  id: string;
  name: string;
  input: object;
}

export interface ToolResult {
  type: 'result';
  id: string;
  parts: Part[];
}

/** Something that the user attached. Unlike what they typed, it may be shortened to fit. */
export interface Attachment {
  type: 'attachment';
  parts: Part[];
}

/**
 * A part of an answer that only its provider understands, such as thinking with its signature. Some providers refuse
 * the next round unless they get it back unchanged and in its place.
 */
export interface Opaque {
  type: 'opaque';
  original: unknown;
  /** Its words, if it has any, to count tokens by. */
  text: string;
}

export type Text = Extract<Part, { type: 'text' }>;
export type Piece = Text | Attachment | ToolCall | ToolResult | Opaque;

export interface Message {
  role: 'user' | 'assistant';
  pieces: Piece[];
}

export interface ToolDefinition {
  name: string;
  description: string;
  inputSchema?: JsonObject;
}

/** The model that the user picked. */
export interface ChatModel {
  name: string;
  maxInputTokens: number;
  countTokens(text: string): Promise<number>;
  send(messages: Message[], tools: ToolDefinition[]): AsyncIterable<Text | ToolCall | Opaque>;
}

export function said(role: Message['role'], text: string): Message {
  return { role, pieces: [{ type: 'text', text }] };
}

const isText = (value: unknown): value is Text => hasStrings(value, 'type', 'text') && value.type === 'text';

function isPiece(value: unknown): value is Piece {
  if (!isObject(value)) return false;
  if (value.type === 'call') return hasStrings(value, 'id', 'name') && isObject(value.input);
  if (value.type === 'result' && typeof value.id !== 'string') return false;
  return value.type === 'result' || value.type === 'attachment'
    ? isArray(value.parts) && value.parts.every(isText)
    : isText(value);
}

/** Whether the value is a message in its stored form, which has no images. */
export function isMessage(value: unknown): value is Message {
  return (
    isObject(value) &&
    (value.role === 'user' || value.role === 'assistant') &&
    isArray(value.pieces) &&
    value.pieces.every(isPiece)
  );
}
