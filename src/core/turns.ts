// The core shares its thread with every other extension, so long work is done in turns of the event loop.

import { errorKindOf } from './errors';
import { log } from './log';
import { uptime } from './scheduling';
import type { Steps } from './steps';

const turnMilliseconds = 10;

let turnEnd: number | undefined;
const waiting: (() => void)[] = [];

/** The turn is shared, so that several pieces of work in a row do not each take a whole one. */
export function isTurnOver(): boolean {
  if (turnEnd === undefined) {
    turnEnd = uptime() + turnMilliseconds;
    setImmediate(() => (turnEnd = undefined));
  }
  return uptime() > turnEnd;
}

/** Ends the turn. Around a long step that cannot be split, it gives that step a turn of its own. */
export function* pause(): Steps {
  // After input, the first wait ends before any timer has run.
  for (let waits = 0; waits < 2; waits++) {
    if (!isTurnOver()) turnEnd = 0;
    yield;
  }
}

function wakeNext(): void {
  waiting.shift()?.();
  if (waiting.length > 0) setImmediate(wakeNext);
}

/** Those who wait take turns in order, so that a flood from one server does not starve another. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => {
    if (waiting.push(resolve) === 1) setImmediate(wakeNext);
  });
}

/** Like `map`, but lets the event loop run every few milliseconds. */
export async function inTurns<T, R>(items: Iterable<T>, change: (item: T) => R): Promise<R[]> {
  const results: R[] = [];
  for (const item of items) {
    while (isTurnOver()) await nextTurn();
    results.push(change(item));
  }
  return results;
}

export async function runSteps<T>(steps: Steps<T>): Promise<T> {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
    while (isTurnOver()) await nextTurn();
  }
}

/** Does pieces of work in order. A short one is done before `add` returns, so an ordinary message never waits. */
export class StepQueue {
  private readonly queued: Steps[] = [];
  /** Set for as long as work is left over. Whoever adds work should wait for it, or else it piles up. */
  backlog: Promise<void> | undefined;

  add(steps: Steps): void {
    if (this.queued.push(steps) > 1) return;
    const working = this.work();
    if (this.queued.length > 0) this.backlog = working;
  }

  private async work(): Promise<void> {
    // The list grows while it is gone through.
    for (const [index, steps] of this.queued.entries()) {
      while (index > 0 && isTurnOver()) await nextTurn();
      try {
        while (!steps.next().done) while (isTurnOver()) await nextTurn();
      } catch (error) {
        log.warn('A piece of queued work failed', errorKindOf(error));
      }
    }
    this.queued.length = 0;
    this.backlog = undefined;
  }
}
