import { isTurnOver, nextTurn } from './turns';

/** Work that yields wherever it can pause. One piece of code then serves small input at once, and large in turns. */
export type Steps<T> = Generator<void, T, void>;

export function runNow<T>(steps: Steps<T>): T {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

export async function runInTurns<T>(steps: Steps<T>): Promise<T> {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
    while (isTurnOver()) await nextTurn();
  }
}

export function* mapInSteps<T, R>(items: Iterable<T>, change: (item: T) => R): Steps<R[]> {
  const results: R[] = [];
  for (const item of items) {
    results.push(change(item));
    yield;
  }
  return results;
}
