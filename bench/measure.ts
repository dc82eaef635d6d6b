export function median(values: number[]) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

/** Median milliseconds of each contender. They take turns, so that warm-up and machine load hit all alike. */
export async function interleave<Name extends string>(
  rounds: number,
  contenders: Record<Name, () => unknown>,
): Promise<Record<Name, number>> {
  const runs = Object.entries<() => unknown>(contenders).map(([name, run]) => ({ name, run, times: [] }));
  const warmUp = Math.ceil(rounds / 5);
  for (let round = -warmUp; round < rounds; round++) {
    for (const { run, times } of round % 2 ? runs : runs.toReversed()) {
      const start = performance.now();
      await run();
      if (round >= 0) times.push(performance.now() - start);
    }
  }
  return Object.fromEntries(runs.map(({ name, times }) => [name, median(times)]));
}

/** Prints one figure, with its target where it has one. */
export function report(
  label: string,
  value: number,
  { atMost, atLeast, detail }: { atMost?: number; atLeast?: number; detail?: string } = {},
) {
  const met = value <= (atMost ?? Infinity) && value >= (atLeast ?? -Infinity);
  const bound = atMost !== undefined ? `at most ${atMost}` : atLeast !== undefined && `at least ${atLeast}`;
  const target = bound ? `  [${bound}: ${met ? 'met' : 'MISSED'}]` : '';
  console.log(`${label}: ${Number(value.toPrecision(3))}${target}${detail ? `  (${detail})` : ''}`);
}
