import { isArray, isObject, parseJson, stringsOf } from '../json';
import type { Part } from '../models/parts';
import type { Mask } from '../secrets/mask';
import { shorten } from '../text';
import { isMessage, type Message, type Piece } from './messages';

/** What one turn leaves for the next. The editor stores it with the chat, so it holds no secret and no image. */
export interface Memory {
  version: 1;
  messages: Message[];
  /** The full names of the tools that searches found. */
  found: string[];
}

const maxKeptLength = 8000;

export function remember(messages: readonly Message[], found: string[], mask: Mask): Memory {
  const keepPart = (part: Part): Part => ({
    type: 'text',
    text:
      part.type === 'text' ? shorten(mask.apply(part.text), maxKeptLength) : `[An image, ${part.mimeType}]`,
  });
  const keep = (piece: Piece): Piece => {
    if (piece.type === 'text') return { ...piece, text: mask.apply(piece.text) };
    if (piece.type !== 'call') return { ...piece, parts: piece.parts.map(keepPart) };
    const input = parseJson(mask.stringify(piece.input, maxKeptLength));
    return { ...piece, input: isObject(input) ? input : {} };
  };
  return {
    version: 1,
    messages: messages.map(({ role, pieces }) => ({ role, pieces: pieces.map(keep) })),
    found,
  };
}

export function recall(stored: unknown): Memory | undefined {
  if (!isObject(stored) || stored.version !== 1) return undefined;
  const { messages, found } = stored;
  return isArray(messages) && messages.every(isMessage)
    ? { version: 1, messages, found: stringsOf(found) }
    : undefined;
}
