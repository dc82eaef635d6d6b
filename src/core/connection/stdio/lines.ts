export interface LineHandlers {
  onLine(line: string): void;
  /** Gets the two ends of a line that was over the limit. The rest was never kept. */
  onOverflow(start: string, end: string): void;
}

const endLength = 256;

/** Splits text into lines in linear time and bounded memory. Node's `readline` has no bound. */
export class LineReader {
  /** The line so far, or its start once it is over the limit. */
  private line = '';
  private end = '';
  private bytes = 0;

  constructor(
    private readonly maxBytes: number,
    private readonly handlers: LineHandlers,
  ) {}

  push(chunk: string): void {
    const [first = '', ...rest] = chunk.split('\n');
    this.keep(first);
    for (const part of rest) {
      this.flush();
      this.keep(part);
    }
  }

  /** Hands over what has come since the last line break. */
  flush(): void {
    const { line, end, bytes } = this;
    this.line = this.end = '';
    this.bytes = 0;
    if (bytes > this.maxBytes) this.handlers.onOverflow(line, end);
    else if (bytes > 0) this.handlers.onLine(line.trimEnd());
  }

  private keep(part: string): void {
    this.line += part;
    this.bytes += Buffer.byteLength(part);
    if (this.bytes <= this.maxBytes) return;
    this.end = (this.end === '' ? this.line : this.end + part).slice(-endLength);
    this.line = this.line.slice(0, endLength);
  }
}
