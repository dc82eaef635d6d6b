import { slicesOf } from '../json-steps';
import type { Steps } from '../steps';

const pieceLength = 50_000;

/** The start of a text that may be too long to join or copy in one turn of the event loop. */
export class LongText {
  private readonly pieces: string[] = [];
  /** Of what is kept. */
  length = 0;
  /** Of all that was added. */
  wholeLength = 0;

  constructor(private readonly maxLength: number) {}

  *add(texts: Iterable<string>): Steps {
    let open: string[] = [];
    let openLength = 0;
    const close = (): void => {
      // Copy through a Buffer, since a plain slice would keep the whole string in memory.
      this.pieces.push(Buffer.from(open.join('')).toString());
      [open, openLength] = [[], 0];
    };
    for (const text of texts) {
      this.wholeLength += text.length;
      for (const slice of slicesOf(text.slice(0, this.maxLength - this.length))) {
        open.push(slice);
        this.length += slice.length;
        if ((openLength += slice.length) < pieceLength) continue;
        close();
        yield;
      }
    }
    close();
  }

  slice(start: number, end: number): string {
    let offset = 0;
    const parts = this.pieces.map((piece) => {
      const at = offset;
      offset += piece.length;
      return piece.slice(Math.max(0, start - at), Math.max(0, end - at));
    });
    return parts.join('');
  }
}
