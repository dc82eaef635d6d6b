import { abortable } from '../scheduling';
import type { Browser } from './grant';

type Flow = (signal: AbortSignal, onWaiting: (page: string | undefined) => void) => Promise<void>;

/** A sign-in under way. Those who ask for one meanwhile wait for this one, and it ends when all have cancelled. */
export class PendingSignIn {
  /** Resolves when the flow is over, whatever its outcome. */
  readonly ended: Promise<unknown>;
  private readonly outcome: Promise<void>;
  private readonly controller = new AbortController();
  private readonly callers: AbortSignal[] = [];
  private page: string | undefined;
  private isOver = false;

  constructor(flow: Flow) {
    this.outcome = flow(this.controller.signal, (page) => (this.page = page)).finally(
      () => (this.isOver = true),
    );
    this.ended = Promise.allSettled([this.outcome]);
  }

  get isOpen(): boolean {
    return !this.isOver && !this.controller.signal.aborted && this.callers.some(({ aborted }) => !aborted);
  }

  async join(browser: Browser, signal: AbortSignal): Promise<void> {
    this.callers.push(signal);
    try {
      // A user who asks again has probably closed the page.
      const reopened = this.page === undefined ? undefined : browser.open(this.page);
      await abortable(Promise.all([this.outcome, reopened]), signal);
    } finally {
      if (!this.isOpen) await this.cancel();
    }
  }

  async cancel(): Promise<void> {
    this.controller.abort(new Error('The sign-in was cancelled.'));
    await this.ended;
  }
}
