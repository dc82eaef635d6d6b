// What the tasks of both protocol revisions have in common.
import { setTimeout as delay } from 'node:timers/promises';
import type { Progress } from '@modelcontextprotocol/client';

const defaultPollMilliseconds = 1000;
/** A server's wish is kept within these, so that it can neither flood us nor make a finished task wait. */
const minPollMilliseconds = 50;
const maxPollMilliseconds = 30_000;

export const cancelledByServer = 'The server cancelled the task.';

export interface TaskOptions {
  /** Aborts when the call is cancelled or out of time, or its session ends. */
  signal: AbortSignal;
  /** For each request. */
  timeout: number;
  onProgress: ((progress: Progress) => void) | undefined;
}

export function pollDelay(suggested: unknown, signal: AbortSignal): Promise<void> {
  const wish = typeof suggested === 'number' ? suggested : defaultPollMilliseconds;
  return delay(Math.min(Math.max(wish, minPollMilliseconds), maxPollMilliseconds), undefined, { signal });
}

/** Reports a task's status messages as progress, until the server reports progress of its own. */
export class TaskProgress {
  private steps = 0;
  private lastMessage: string | undefined;
  private hasOwn = false;

  constructor(private readonly report: TaskOptions['onProgress']) {}

  status(message: unknown): void {
    if (this.hasOwn || typeof message !== 'string' || message === this.lastMessage) return;
    this.lastMessage = message;
    this.report?.({ progress: this.steps++, message });
  }

  own(progress: Progress): void {
    this.hasOwn = true;
    this.report?.(progress);
  }
}
