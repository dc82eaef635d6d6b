/** Work that yields wherever it may be paused. turns.ts decides when it is. */
export type Steps<T = void> = Generator<undefined, T, undefined>;

/** Does the work without a pause. */
export function atOnce<T>(steps: Steps<T>): T {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}
