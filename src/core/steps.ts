// The tool panel's page uses this file too, so it must not import from Node. turns.ts runs steps in turns.

/** Work that yields wherever it can pause. One piece of code then serves small input at once, and large in turns. */
export type Steps<T = void> = Generator<undefined, T, undefined>;

export function atOnce<T>(steps: Steps<T>): T {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** Work that needs no pause, for a queue of steps. */
// eslint-disable-next-line require-yield -- It is a single step.
export function* stepOf(action: () => void): Steps {
  action();
}

/** A value that is worked out at its first use, or ahead of that in steps. */
export class Stepwise<T extends object> {
  private result: T | undefined;

  constructor(private readonly steps: Steps<T>) {}

  get value(): T {
    return (this.result ??= atOnce(this.steps));
  }

  *workAhead(): Steps {
    while (!this.result) {
      const step = this.steps.next();
      if (step.done) this.result = step.value;
      else yield;
    }
  }
}
