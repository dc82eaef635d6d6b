import { messageOf, systemCodeOf } from '../errors';
import type { Host } from '../host';
import { log, logged } from '../log';

const maxDelay = 30_000;

interface FailingWrite {
  cause: string;
  delay: number;
  timer: NodeJS.Timeout;
}

/** Reports a write that failed, and tries it again at growing intervals until it succeeds. */
export class WriteRetries {
  /** By path. */
  private readonly failing = new Map<string, FailingWrite>();
  private isClosed = false;

  constructor(private readonly host: Pick<Host, 'warn' | 'retryDelay'>) {}

  failed(path: string, error: unknown, retry: () => Promise<void>): void {
    const cause = systemCodeOf(error) ?? messageOf(error);
    const earlier = this.failing.get(path);
    log[earlier?.cause === cause ? 'debug' : 'error'](`${path} was not saved`, error);
    // A full disk fails every file, and is one piece of news.
    if (![...this.failing.values()].some((other) => other.cause === cause)) {
      const reason = messageOf(error).replace(/\.$/, '');
      this.host.warn?.(
        `Patchbay could not save ${path}: ${reason}. It keeps trying while it runs. Until the file can be written, other windows and runs do not see the change.`,
      );
    }

    clearTimeout(earlier?.timer);
    const delay = earlier ? Math.min(earlier.delay * 2, maxDelay) : (this.host.retryDelay ?? 1000);
    const tryAgain = (): void => {
      if (!this.isClosed) retry().catch(logged(`Another try at ${path} failed`, 'debug'));
    };
    this.failing.set(path, { cause, delay, timer: setTimeout(tryAgain, delay).unref() });
  }

  succeeded(path: string): void {
    clearTimeout(this.failing.get(path)?.timer);
    if (this.failing.delete(path)) log.info(`${path} is saved now.`);
  }

  close(): void {
    this.isClosed = true;
  }
}
