import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/client';
import { isObject, parseJson } from '../../json';
import { keepLongNumbers } from '../../numbers/results';
import { oneLine, shorten } from '../../text';
import { Failure, maxMessageBytes, tooLarge } from '../failure';
import type { ServerLog } from '../log';
import { errorReply } from '../watched-transport';
import { Child, type Command } from './child';
import { diagnoseExit, diagnoseSpawn, errorLine } from './diagnose';
import type { ProcessLedger } from './ledger';
import { idAtEitherEnd, LineReader } from './lines';

export interface StdioContext {
  ledger: ProcessLedger;
  log: ServerLog;
  onNotice(notice: string): void;
}

/** The SDK checks the rest of a message's shape. */
function isMessage(value: unknown): value is JSONRPCMessage {
  return isObject(value) && value.jsonrpc === '2.0';
}

/**
 * Unlike the SDK's stdio transport, this spawns only once, ends the whole process tree, and reports why a server
 * exited.
 */
export class StdioTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  /** Why the server exited. Undefined if Patchbay stopped it. */
  failure: Failure | undefined;
  private child: Child | undefined;
  private stderr: string[] = [];
  private lastStrayText: string | undefined;
  private closed = false;

  constructor(
    private readonly command: Command,
    private readonly context: StdioContext,
  ) {}

  get lastError(): string | undefined {
    return errorLine(this.stderr);
  }

  async start(): Promise<void> {
    if (this.closed) throw new Failure('It was stopped while it was starting.');
    try {
      this.child = Child.start(this.command, this.context.ledger);
      this.listen(this.child);
      await once(this.child.process, 'spawn');
    } catch (error) {
      throw (this.failure ??= diagnoseSpawn(error, this.command));
    }
  }

  send(message: JSONRPCMessage): Promise<void> {
    this.child?.process.stdin?.write(`${JSON.stringify(message)}\n`);
    return Promise.resolve();
  }

  async close(): Promise<void> {
    this.finish(undefined);
    await this.child?.end();
  }

  private listen({ process }: Child): void {
    const output = new LineReader(maxMessageBytes, {
      onLine: (line) => this.receive(line),
      onOverflow: (start, end) => this.refuse(start, end),
    });
    const errors = new LineReader(64 * 1024, {
      onLine: (line) => this.noteError(line),
      onOverflow: (start) => this.noteError(`${start}…`),
    });
    process.stdout?.on('data', (chunk: Buffer) => output.push(chunk));
    process.stderr?.on('data', (chunk: Buffer) => errors.push(chunk));
    process.on('error', (error) => this.finish(diagnoseSpawn(error, this.command)));
    process.once('exit', (code, signal) => {
      const report = (): void => {
        clearTimeout(timer);
        output.flush();
        errors.flush();
        const complaint =
          this.stderr.length === 0 && this.lastStrayText !== undefined ? [this.lastStrayText] : this.stderr;
        this.finish(diagnoseExit(code, signal, complaint, this.command));
      };
      // The last output can arrive after the exit, but a grandchild may hold the pipes open for ever.
      const timer = setTimeout(report, 200);
      process.once('close', report);
    });
  }

  private finish(failure: Failure | undefined): void {
    if (this.closed) return;
    this.closed = true;
    this.failure = failure;
    this.onclose?.();
  }

  private receive(line: string): void {
    if (this.closed) return;
    let json = line;
    let message = parseJson(json);
    if (!isMessage(message)) {
      // A banner printed without a line break ends up on the same line as the first reply.
      const start = line.search(/\{\s*"(?:jsonrpc|id|result|error|method)"/);
      json = start > 0 ? line.slice(start) : '';
      message = parseJson(json);
      this.noteStrayText(isMessage(message) ? line.slice(0, start) : line);
    }
    if (!isMessage(message)) return;
    this.lastStrayText = undefined;
    this.onmessage?.(keepLongNumbers(message, json));
  }

  private noteStrayText(text: string): void {
    if (text.trim() === '') return;
    this.context.log.append('stdout', text);
    const masked = this.context.log.mask.applyToName(stripVTControlCharacters(shorten(text, 8000)));
    const quote = (this.lastStrayText = oneLine(masked, 200));
    this.context.onNotice(
      `It printed "${quote}" to stdout, which is for protocol messages. It should log to stderr.`,
    );
  }

  private noteError(line: string): void {
    const text = stripVTControlCharacters(line);
    this.context.log.append('stderr', text);
    // Mask now: a diagnosis shortens and reformats these lines, after which a secret might not be recognised.
    if (this.stderr.push(this.context.log.mask.applyToName(text)) > 400) this.stderr = this.stderr.slice(200);
  }

  /** Fails the one request that an oversized message answers. */
  private refuse(start: string, end: string): void {
    const id = idAtEitherEnd(start, end);
    if (id !== undefined) this.onmessage?.(errorReply(id, tooLarge));
    else this.finish(new Failure(tooLarge));
  }
}
