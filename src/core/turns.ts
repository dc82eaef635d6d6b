// The core shares its thread with every other extension, so long work is done in turns of the event loop.

import { setImmediate as nextTurn } from 'node:timers/promises';
import { uptime } from './scheduling';
import type { Steps } from './steps';

const turnMilliseconds = 10;

let turnEnd: number | undefined;

/** The turn is shared, so that several pieces of work in a row do not each take a whole one. */
export function isTurnOver(): boolean {
  if (turnEnd === undefined) {
    turnEnd = uptime() + turnMilliseconds;
    setImmediate(() => (turnEnd = undefined));
  }
  return uptime() > turnEnd;
}

export { nextTurn };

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
