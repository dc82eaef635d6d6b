import { parseJson } from '../../json';
import { maxFileBytes, maxNesting, tooDeep } from '../limits';

/** For the member that these keys lead to: keep it whole, choose among its own members, or leave it out. */
export type Choose = (keys: readonly string[]) => 'keep' | 'enter' | 'skip';

const [quote, slash, star, colon, comma, lineFeed, space] = Buffer.from('"/*:,\n ');
const [openBrace, closeBrace, openBracket, closeBracket] = Buffer.from('{}[]');
const byteOrderMark = Buffer.from('\uFEFF');

type Mode = 'code' | 'string' | 'escape' | 'slash' | 'line-comment' | 'block-comment' | 'block-star';

/**
 * Cuts a JSON object, which arrives in chunks, down to some of its members. The rest is never decoded or held, and
 * is checked only for strings and brackets that close. Streaming parsers would decode every value, at many times the cost.
 */
export class Excerpt {
  private mode: Mode = 'code';
  /** The byte that closes each open container. */
  private readonly closers: (number | undefined)[] = [];
  /** The keys of the objects that were entered. */
  private readonly keys: string[] = [];
  /** What happens to the current member of the innermost of those, or `key` before that is known. */
  private member: ReturnType<Choose> | 'key' = 'key';
  private key = '';
  private copy: { pieces: Buffer[]; from: number } | undefined;
  private copiedBytes = 0;
  private text = '';
  private needsComma = false;

  constructor(private readonly choose: Choose) {}

  /** Throws where the text cannot be a JSON object. */
  push(chunk: Buffer): void {
    for (let at = 0; at < chunk.length; at++) {
      if (this.mode === 'string') {
        at = endOfString(chunk, at);
        if (at < chunk.length) this.endString(chunk, at);
        else if (at > chunk.length) this.mode = 'escape';
      } else if (this.mode === 'code') {
        if (chunk[at] !== space && chunk[at] !== lineFeed) this.readCode(chunk, at);
      } else this.mode = modeAfter(this.mode, chunk[at]);
    }
    if (this.copy) this.copy = { pieces: this.copiedUpTo(chunk, chunk.length), from: 0 };
  }

  /** The JSON text of the chosen members. It is empty if there was no value, and it throws if that was cut short. */
  end(): string {
    if (this.closers.length > 0) throw new Error('It ends in the middle of a value.');
    return this.text;
  }

  private readCode(chunk: Buffer, at: number): void {
    const byte = chunk[at] ?? 0;
    const depth = this.closers.length;
    const isAtMember = depth === this.keys.length + 1;
    if (byte === slash) this.mode = 'slash';
    else if (depth === 0) this.readOutside(byte);
    else if (byte === quote) {
      this.mode = 'string';
      if (isAtMember && this.member === 'key') this.copy = { pieces: [], from: at };
    } else if (byte === openBrace || byte === openBracket) {
      if (this.closers.push(byte === openBrace ? closeBrace : closeBracket) > maxNesting)
        throw new Error(tooDeep);
      if (isAtMember && this.member === 'enter' && byte === openBrace) this.enter();
    } else if (byte === closeBrace || byte === closeBracket) {
      if (this.closers.pop() !== byte) throw new Error('Its brackets do not match.');
      if (isAtMember) this.leave(chunk, at);
    } else if (isAtMember && byte === comma) this.endMember(chunk, at);
    else if (isAtMember && byte === colon && this.member === 'keep')
      this.copy ??= { pieces: [], from: at + 1 };
  }

  private readOutside(byte: number): void {
    if (byte <= 0x20 && byte !== 0) return;
    if (this.text !== '') throw new Error('Text follows the end of the JSON value.');
    if (byteOrderMark.includes(byte)) return;
    if (byte !== openBrace) throw new Error('It does not hold a JSON object.');
    this.closers.push(closeBrace);
    this.text = '{';
  }

  private endString(chunk: Buffer, at: number): void {
    this.mode = 'code';
    if (this.member !== 'key' || !this.copy) return;
    this.key = String(parseJson(this.takeCopy(chunk, at + 1)));
    this.member = this.choose([...this.keys, this.key]);
    // A key that is left out does not count against the limit.
    if (this.member === 'skip') this.copiedBytes = this.text.length;
  }

  private enter(): void {
    this.write('{');
    this.keys.push(this.key);
    this.member = 'key';
    this.needsComma = false;
  }

  private leave(chunk: Buffer, at: number): void {
    this.endMember(chunk, at);
    this.text += '}';
    this.keys.pop();
    this.member = 'skip';
    this.needsComma = true;
  }

  private endMember(chunk: Buffer, at: number): void {
    if (this.member === 'keep') this.write(this.takeCopy(chunk, at));
    this.member = 'key';
  }

  private write(value: string): void {
    this.text += `${this.needsComma ? ',' : ''}${JSON.stringify(this.key)}:${value}`;
    this.needsComma = true;
  }

  private takeCopy(chunk: Buffer, end: number): string {
    const text = Buffer.concat(this.copiedUpTo(chunk, end)).toString();
    this.copy = undefined;
    return text;
  }

  private copiedUpTo(chunk: Buffer, end: number): Buffer[] {
    if (!this.copy) return [];
    const piece = chunk.subarray(this.copy.from, end);
    if ((this.copiedBytes += piece.length) > maxFileBytes)
      throw new Error(`Its servers take more than ${maxFileBytes / 2 ** 20} MB. Make them smaller.`);
    return [...this.copy.pieces, piece];
  }
}

/** The place of the closing quote. Without one it is the chunk's length, or one more if that ends inside an escape. */
function endOfString(chunk: Buffer, from: number): number {
  const { length } = chunk;
  let at = from;
  while (at < length) {
    const byte = chunk[at];
    if (byte === 0x22) break;
    at += byte === 0x5c ? 2 : 1;
  }
  return at;
}

function modeAfter(mode: Exclude<Mode, 'code' | 'string'>, byte: number | undefined): Mode {
  if (mode === 'escape') return 'string';
  if (mode === 'line-comment') return byte === lineFeed ? 'code' : mode;
  if (mode !== 'slash')
    return byte === star ? 'block-star' : mode === 'block-star' && byte === slash ? 'code' : 'block-comment';
  if (byte !== slash && byte !== star) throw new Error('It has a "/" outside a string.');
  return byte === slash ? 'line-comment' : 'block-comment';
}
