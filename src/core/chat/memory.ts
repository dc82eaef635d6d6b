import { isArray, isObject, stringsOf } from '../json';
import type { Part } from '../llm/result-parts';
import type { ReadonlyMask } from '../secrets/mask';
import { redact } from '../secrets/redact';
import { shorten } from '../text';
import { isMessage, type Message, type Piece } from './messages';

/** What one turn leaves for the next. The editor stores it with the chat, so it holds no secret, image or thinking. */
export interface Memory {
  version: 1;
  messages: Message[];
  /** The full names of the tools that searches found. */
  found: string[];
}

const maxKeptLength = 8000;

export function remember(messages: readonly Message[], found: string[], mask: ReadonlyMask): Memory {
  const keepPart = (part: Part): Part => ({
    type: 'text',
    text:
      part.type === 'text' ? shorten(mask.apply(part.text), maxKeptLength) : `[An image, ${part.mimeType}]`,
  });
  const keep = (piece: Piece): Piece | [] => {
    if (piece.type === 'opaque') return [];
    if (piece.type === 'text') return { ...piece, text: mask.apply(piece.text) };
    if (piece.type !== 'call') return { ...piece, parts: piece.parts.map(keepPart) };
    const { value } = redact(piece.input, mask, { maxStringLength: maxKeptLength, maxLength: Infinity });
    // A model's API refuses a history in which a tool's name has other characters than these.
    const name = mask.applyToName(piece.name).replace(/[^\w-]/g, '_');
    return { ...piece, name, input: isObject(value) ? value : {} };
  };
  return {
    version: 1,
    messages: messages
      .map(({ role, pieces }) => ({ role, pieces: pieces.flatMap(keep) }))
      .filter(({ pieces }) => pieces.length > 0),
    found: found.filter((name) => mask.applyToName(name) === name),
  };
}

export function recall(stored: unknown): Memory | undefined {
  if (!isObject(stored) || stored.version !== 1) return undefined;
  const { messages, found } = stored;
  return isArray(messages) && messages.every(isMessage)
    ? { version: 1, messages, found: stringsOf(found) }
    : undefined;
}
