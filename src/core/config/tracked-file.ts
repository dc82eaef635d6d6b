import { statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { messageOf, systemCodeOf } from '../errors';

const maxBytes = 256 * 1024 * 1024;

/** A file's last good content, which outlasts the moments when it does not parse. */
export class TrackedFile<T> {
  /** Undefined until it has parsed once. A missing file parses as an empty one. */
  value: T | undefined;
  /** Why it cannot be read just now. */
  fault: string | undefined;
  private stamp = '';

  /** `parse` throws the reason when the content is unusable. */
  constructor(
    readonly path: string,
    private readonly parse: (content: Buffer) => T,
  ) {}

  get isStale(): boolean {
    return this.stamp !== this.inspect().stamp;
  }

  /** Resolves with whether the value or the fault differs from before. */
  async read(): Promise<boolean> {
    const before = JSON.stringify([this.value, this.fault]);
    const { stamp, fault } = this.inspect();
    this.stamp = stamp;
    try {
      if (fault !== undefined) throw new Error(fault);
      this.value = this.parse(stamp === 'missing' ? Buffer.alloc(0) : await readFile(this.path));
      this.fault = undefined;
    } catch (error) {
      this.fault = messageOf(error);
    }
    return JSON.stringify([this.value, this.fault]) !== before;
  }

  private inspect(): { stamp: string; fault?: string } {
    try {
      const stats = statSync(this.path, { throwIfNoEntry: false });
      if (!stats) return { stamp: 'missing' };
      const stamp = `${stats.ino}:${stats.size}:${stats.ctimeMs}`;
      if (!stats.isFile()) return { stamp, fault: 'It is not a file.' };
      return stats.size > maxBytes ? { stamp, fault: 'It is larger than 256 MB.' } : { stamp };
    } catch (error) {
      return systemCodeOf(error) === 'ENOTDIR'
        ? { stamp: 'missing' }
        : { stamp: 'unreadable', fault: messageOf(error) };
    }
  }
}
