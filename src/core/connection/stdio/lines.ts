export interface LineHandlers {
  onLine(line: string): void;
  /** Receives the first and last bytes of a line that was over the limit. The middle is discarded. */
  onOverflow(start: string, end: string): void;
}

const endBytes = 256;

/** Splits a stream into lines in linear time and bounded memory. Node's `readline` has no bound. */
export class LineReader {
  private chunks: Buffer[] = [];
  private bytes = 0;

  constructor(
    private readonly maxBytes: number,
    private readonly handlers: LineHandlers,
  ) {}

  /** The start of a line whose end has not come. */
  get unfinished(): string {
    return this.bytes > endBytes ? `${String(Buffer.concat(this.chunks, endBytes))}…` : this.chunks.join('');
  }

  push(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(10); end !== -1; end = chunk.indexOf(10, start)) {
      this.keep(chunk.subarray(start, end));
      this.flush();
      start = end + 1;
    }
    if (start < chunk.length) this.keep(chunk.subarray(start));
  }

  /** Emits the text received since the last line break. */
  flush(): void {
    const { chunks, bytes } = this;
    this.chunks = [];
    this.bytes = 0;
    if (bytes > this.maxBytes) this.handlers.onOverflow(String(chunks[0]), String(chunks[1]));
    else if (bytes > 0)
      this.handlers.onLine(String(chunks.length === 1 ? chunks[0] : Buffer.concat(chunks, bytes)).trimEnd());
  }

  private keep(part: Buffer): void {
    this.chunks.push(part);
    this.bytes += part.length;
    if (this.bytes <= this.maxBytes) return;
    const start = Buffer.concat(this.chunks, Math.min(endBytes, this.bytes));
    this.chunks = [start, Buffer.concat(this.chunks.slice(-2)).subarray(-endBytes)];
  }
}

/** The id of a message that was over the limit. Serialisers put it at either end. */
export function idAtEitherEnd(start: string, end: string): number | undefined {
  const [, id] =
    /^\{\s*(?:"jsonrpc":\s*"2.0",\s*)?"id":\s*(\d+)/.exec(start) ??
    /"id":\s*(\d+)(?:,\s*"jsonrpc":\s*"2.0")?\s*\}\s*$/.exec(end) ??
    [];
  return id === undefined ? undefined : Number(id);
}
