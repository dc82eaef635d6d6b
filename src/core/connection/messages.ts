// Turns what a transport has read into JSON-RPC messages, for every transport.

import { ProtocolError, type JSONRPCMessage, type RequestId } from '@modelcontextprotocol/client';
import { messageOf } from '../errors';
import { isArray, isObject, type JsonObject } from '../json';
import { keepLongNumbers } from '../numbers/results';
import type { Steps } from '../steps';
import { oneLine } from '../text';
import { pause } from '../turns';
import { Failure, malformedReply } from './failure';
import { idAtEitherEnd } from './stdio/lines';

/** The id or method of a message that only stands in for one which has been delivered. */
export const stubName = 'patchbay/read';

const internalError = -32603;
/** Parsing a longer text takes about a turn. */
const longText = 1_000_000;

/** An error response that Patchbay generates on the server's behalf. No server can send a `Failure` as data. */
export function errorReply(id: RequestId, message: string): JSONRPCMessage {
  return { jsonrpc: '2.0', id, error: { code: internalError, message, data: new Failure(message) } };
}

/** The cause, where a request was ended by `errorReply`. */
export function failureIn(error: unknown): Failure | undefined {
  return error instanceof ProtocolError && error.data instanceof Failure ? error.data : undefined;
}

/** Some serialisers write every field of a message, with null for those that it does not have. */
export function isReply({ method, result, error }: JsonObject): boolean {
  return typeof method !== 'string' || (result ?? error ?? null) !== null;
}

const resultFields =
  /^(?:protocolVersion|supportedVersions|tools|prompts|resources|resourceTemplates|contents?|structuredContent|messages|completion)$/;

/**
 * Only the outline is checked here, and repair/envelope.ts sees to the rest. A reply may leave out `jsonrpc` only
 * if it cannot be a line of a log.
 */
function isMessage(value: unknown): value is JSONRPCMessage {
  if (!isObject(value)) return false;
  if ('jsonrpc' in value) return ['id', 'method', 'result', 'error'].some((key) => key in value);
  const { id, result, error, ...rest } = value;
  if (id === undefined || Object.keys(rest).length > 0) return false;
  return isObject(result)
    ? Object.keys(result).some((key) => resultFields.test(key))
    : isObject(error) && Number(error.code) < 0;
}

/** A reply that is not JSON, such as one with Python's `NaN`, fails its request. That would otherwise wait. */
function answerToBroken(text: string, error: unknown): JSONRPCMessage[] {
  const unquoted = (part: string): string => part.replace(/"id":\s*"(\d+)"/, '"id":$1');
  const [start, end] = [unquoted(text.slice(0, 256)), unquoted(text.slice(-256))];
  const id = /^\{[^{[]*"(?:result|error)"\s*:/.test(start) ? idAtEitherEnd(start, end) : undefined;
  if (id === undefined) return [];
  return [errorReply(id, malformedReply(`is not valid JSON (${oneLine(messageOf(error), 150)})`))];
}

/** The messages in a text: one, those of a batch, or none where it is something else. */
export function* readMessages(text: string): Steps<JSONRPCMessage[]> {
  // A failed parse costs a stack trace, which adds up in a flood of log lines.
  if (!/^\s*(?:\[\s*)?\{\s*"/.test(text)) return [];
  if (text.length > longText) yield* pause();
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    // Messages with no line break between them.
    const parts = text.split(/(?<=\})\s*(?=\{\s*"(?:jsonrpc|id|method|result)")/);
    if (parts.length === 1) return answerToBroken(text, error);
    const messages: JSONRPCMessage[] = [];
    for (const part of parts) {
      messages.push(...(yield* readMessages(part)));
      yield;
    }
    return messages;
  }
  if (text.length > longText) yield* pause();
  if (!isArray(value)) return isMessage(value) ? [yield* keepLongNumbers(value, text)] : [];
  // Revision 2025-03-26 allows a batch, and we never send more than one request in it.
  const [first] = value;
  if (value.length > 1 || !isMessage(first)) return value.filter(isMessage);
  return [yield* keepLongNumbers(first, text.trim().slice(1, -1))];
}
