import { readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf, systemCodeOf } from '../../errors';
import { uptime } from '../../scheduling';
import { maxFileBytes, tooLarge } from '../limits';

/** Up to this size, reading and parsing a file takes a few milliseconds. */
const smallBytes = 512 * 1024;

/** How long a file must stay empty or missing before that is taken as meant, and not as a step of a rewrite. */
export const rewriteMilliseconds = 2000;
/** The same for a file that is missing from the start. Most never existed, and the first call waits this out. */
const firstLookMilliseconds = 250;

interface FileStatus {
  stamp: string;
  /** When the file last changed, or its folder if it is missing. In milliseconds since 1970. */
  time: number;
  size?: number;
  fault?: string;
}

type Outcome<T> =
  | { kind: 'content'; value: T }
  | { kind: 'broken'; fault: string; isMalformed?: boolean }
  | { kind: 'empty' | 'missing' };

function failureOf(error: unknown): Outcome<never> {
  const code = systemCodeOf(error);
  return code === 'ENOENT'
    ? { kind: 'missing' }
    : { kind: 'broken', fault: messageOf(error), isMalformed: code === undefined };
}

/** A file's last good content, which outlasts the moments when it is broken, empty or missing. */
export class TrackedFile<T> {
  /** Undefined until it has parsed once, and again once it has stayed empty or missing. */
  value: T | undefined;
  /** Why it cannot be read just now. */
  fault: string | undefined;
  /** Whether the fault is in its content, and not in getting at it. */
  isMalformed = false;
  /** When it last changed, on the clock of `uptime()`. */
  changedAt = -Infinity;
  /** Whether it may be half written with no earlier content to go by, so that a decision should wait for it. */
  isAwaited = false;
  private doubtedSince: number | undefined;
  private stamp = '';
  private condensed: { stamp: string; purpose: string; content: Promise<Buffer> } | undefined;
  private status: FileStatus | undefined;

  /** `parse` gives undefined for content that holds no value, and throws the reason when it is unusable. */
  constructor(
    readonly path: string,
    private readonly parse: (content: Buffer) => T | undefined,
    private readonly maxBytes = maxFileBytes,
  ) {}

  get isStale(): boolean {
    return this.stamp !== this.inspect().stamp;
  }

  /** Whether it may be in the middle of a rewrite. Only another `read` ends the doubt. */
  get isInDoubt(): boolean {
    return this.doubtedSince !== undefined;
  }

  get isLarge(): boolean {
    const { size = 0, fault } = this.inspect();
    return size > smallBytes && fault === undefined;
  }

  /** Says whether the value or the fault differs from before. */
  read(): boolean {
    return this.take(this.load());
  }

  /**
   * As `read`, from the short form of a large file that `condense` gives. That is done once for each version of the
   * file and each `purpose`.
   */
  async readCondensed(purpose: string, condense: (path: string) => Promise<Buffer>): Promise<boolean> {
    const { stamp } = this.inspect();
    if (this.condensed?.stamp !== stamp || this.condensed.purpose !== purpose)
      this.condensed = { stamp, purpose, content: condense(this.path) };
    const outcome = await this.condensed.content.then((content) => this.outcomeOf(content)).catch(failureOf);
    // A fault of the disk may pass while the file stays the same.
    if (outcome.kind === 'broken' && !outcome.isMalformed) this.condensed = undefined;
    this.stamp = stamp;
    return this.take(outcome);
  }

  private take(outcome: Outcome<T>): boolean {
    const before = JSON.stringify([this.value, this.fault]);
    const isFirst = this.status === undefined;
    const now = uptime();
    // Taken after the content, so that it shows a change which the content has caught.
    const status = this.inspect();
    if (isFirst) this.changedAt = now - Math.max(0, Date.now() - status.time);
    else if (status.stamp !== this.status?.stamp || status.time !== this.status.time) this.changedAt = now;
    this.status = status;

    const doubted = now - (this.doubtedSince ?? now);
    const isInDoubt = this.mayBeHalfWritten(outcome, now - this.changedAt, doubted, isFirst);
    this.doubtedSince = isInDoubt ? (this.doubtedSince ?? now) : undefined;
    this.isMalformed = outcome.kind === 'broken' && outcome.isMalformed === true;
    if (outcome.kind === 'broken') this.fault = outcome.fault;
    else if (!isInDoubt) {
      this.value = outcome.kind === 'content' ? outcome.value : undefined;
      this.fault = undefined;
    } else if (outcome.kind === 'empty' && this.value === undefined) this.fault = 'It is being written.';
    this.isAwaited = isInDoubt && this.value === undefined && doubted < rewriteMilliseconds;
    return JSON.stringify([this.value, this.fault]) !== before;
  }

  /** `quiet` is the time since it changed, and `doubted` the time since the doubt began. */
  private mayBeHalfWritten({ kind }: Outcome<T>, quiet: number, doubted: number, isFirst: boolean): boolean {
    if (kind === 'content') return false;
    if (kind !== 'missing') return quiet < rewriteMilliseconds;
    const existed = this.value !== undefined || this.fault !== undefined;
    if (!existed && !isFirst && !this.isInDoubt) return false;
    const patience = existed ? rewriteMilliseconds : firstLookMilliseconds;
    // Other files can keep its folder busy for ever.
    return quiet < patience && doubted < 3 * patience;
  }

  private load(): Outcome<T> {
    const { stamp, fault } = this.inspect();
    this.stamp = stamp;
    if (fault !== undefined) return { kind: 'broken', fault };
    if (stamp === 'missing') return { kind: 'missing' };
    try {
      return this.outcomeOf(readFileSync(this.path));
    } catch (error) {
      return failureOf(error);
    }
  }

  private outcomeOf(content: Buffer): Outcome<T> {
    const value = this.parse(content);
    return value === undefined ? { kind: 'empty' } : { kind: 'content', value };
  }

  private inspect(): FileStatus {
    try {
      const stats = statSync(this.path, { throwIfNoEntry: false });
      if (!stats)
        return {
          stamp: 'missing',
          time: statSync(dirname(this.path), { throwIfNoEntry: false })?.mtimeMs ?? 0,
        };
      const status = {
        stamp: `${stats.ino}:${stats.size}:${stats.ctimeMs}`,
        time: stats.mtimeMs,
        size: stats.size,
      };
      if (!stats.isFile()) return { ...status, fault: 'It is not a file.' };
      return stats.size > this.maxBytes ? { ...status, fault: tooLarge(this.maxBytes) } : status;
    } catch (error) {
      return systemCodeOf(error) === 'ENOTDIR'
        ? { stamp: 'missing', time: 0 }
        : { stamp: 'unreadable', time: 0, fault: messageOf(error) };
    }
  }
}
