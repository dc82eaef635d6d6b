import type { Disposable } from './events';

/** Milliseconds on a clock that is never set back. `performance` would cost the hook a module to load. */
export function uptime(): number {
  return process.uptime() * 1000;
}

/** Runs `action` once, `milliseconds` after the first of a burst of calls. */
export function coalesce(milliseconds: number, action: () => void): (() => void) & Disposable {
  let timer: NodeJS.Timeout | undefined;
  const schedule = (): void => {
    timer ??= setTimeout(() => {
      timer = undefined;
      action();
    }, milliseconds).unref();
  };
  return Object.assign(schedule, { dispose: () => clearTimeout(timer) });
}

/** Stops waiting for the promise when the signal aborts. The work behind the promise goes on. */
export function abortable<T>(promise: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return promise;
  return new Promise((resolve, reject) => {
    const abort = (): void =>
      reject(signal.reason instanceof Error ? signal.reason : new Error('Cancelled.'));
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort, { once: true });
    void promise.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** Waits for the promise, but no longer than this. Says whether it was in time. */
export function atMost(milliseconds: number, promise: Promise<unknown>): Promise<boolean> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<boolean>((resolve) => (timer = setTimeout(resolve, milliseconds, false)));
  return Promise.race([promise.then(() => true), late]).finally(() => clearTimeout(timer));
}

/** Runs tasks one after another. One that fails does not hold up the next. */
export class Queue {
  private last: Promise<unknown> = Promise.resolve();

  run<T>(task: () => Promise<T>): Promise<T> {
    const result = this.last.then(task);
    // eslint-disable-next-line no-restricted-syntax -- The caller gets the rejection through `result`.
    this.last = result.catch(() => undefined);
    return result;
  }
}
