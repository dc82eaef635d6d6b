// The SDK parses what a server sends, so the digits of long numbers have to be saved before it reads.

import { isArray, parseJson } from '../../json';
import { mayHoldLongNumber } from '../../numbers/long-numbers';
import { keepLongNumbers } from '../../numbers/results';

const lineFeed = 10;
const carriageReturn = 13;
const blankLines = ['\n\n', '\r\r', '\n\r'];

/** A response whose `json`, which the SDK calls, keeps the digits of long numbers. */
export function withExactJson(response: Response): Response {
  return Object.assign(response, { json: async () => parseBody(await response.text()) });
}

function parseBody(text: string): unknown {
  const body: unknown = JSON.parse(text);
  if (!isArray(body)) return keepLongNumbers(body, text);
  // Revision 2025-03-26 allows a batch, and we never send more than one request in it.
  return body.length === 1 ? [keepLongNumbers(body[0], text.trim().slice(1, -1))] : body;
}

/**
 * Keeps the digits of long numbers in an event stream. Bytes are buffered until their event is complete, which
 * delays nothing, since the SDK acts only on complete events. `checkSize` may throw when the buffer is too large.
 */
export function exactEvents(checkSize: (bytes: number) => void): TransformStream<Uint8Array, Uint8Array> {
  let held: Buffer[] = [];
  let heldBytes = 0;
  return new TransformStream({
    transform(bytes, controller) {
      const chunk = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
      const end = endOfEvents(chunk, held.at(-1)?.at(-1));
      if (end > 0) {
        const events = [...held, chunk.subarray(0, end)];
        held = [];
        heldBytes = 0;
        controller.enqueue(rewritten(events));
      }
      if (end < chunk.length) held.push(chunk.subarray(end));
      heldBytes += chunk.length - end;
      checkSize(heldBytes);
    },
    flush(controller) {
      for (const part of held) controller.enqueue(part);
    },
  });
}

/** Where the last blank line of a chunk ends, or 0. A line ends with LF, CR or both. */
function endOfEvents(chunk: Buffer, byteBefore: number | undefined): number {
  if (!chunk.includes(lineFeed) && !chunk.includes(carriageReturn)) return 0;
  const start = Math.max(...blankLines.map((pair) => chunk.lastIndexOf(pair)));
  if (start !== -1)
    return start + (chunk[start + 1] === carriageReturn && chunk[start + 2] === lineFeed ? 3 : 2);
  const across = String.fromCharCode(byteBefore ?? 0, chunk[0] ?? 0);
  if (across === '\n\r' && chunk[1] === lineFeed) return 2;
  // If nothing is buffered, a leading LF is the end of the CRLF that closed the previous event.
  return blankLines.includes(across) || (byteBefore === undefined && chunk[0] === lineFeed) ? 1 : 0;
}

function rewritten(events: Buffer[]): Buffer {
  const bytes = Buffer.concat(events);
  if (!mayHoldLongNumber(bytes.toString('latin1'))) return bytes;
  const lines = bytes.toString().split(/\r\n|\r|\n/);
  const output: string[] = [];
  const data: string[] = [];
  for (const line of lines) {
    if (line.startsWith('data:')) data.push(line);
    else if (line !== '') output.push(line);
    else output.push(...rewrittenData(data.splice(0)), line);
  }
  return Buffer.from(output.join('\n'));
}

function rewrittenData(lines: string[]): string[] {
  if (lines.length === 0) return [];
  const json = lines.map((line) => line.slice('data:'.length)).join('\n');
  const message = parseJson(json);
  const kept = keepLongNumbers(message, json);
  return [kept === message ? lines.join('\n') : `data: ${JSON.stringify(kept)}`];
}
