import { setTimeout as delay } from 'node:timers/promises';
import type { Confinement } from './confinement';

const baseMilliseconds = 250;
const millisecondsPerRoot = 10;

/**
 * A server asks for its roots once it has started, goes by its arguments until it has taken in the answer, and never
 * says when that is. So where the settings make the two differ, its first call has to wait.
 */
export async function pauseForRoots(
  confinement: Confinement | undefined,
  signal: AbortSignal,
): Promise<void> {
  if (!confinement || confinement.rootSettings.own.length + confinement.rootSettings.repository.length === 0)
    return;
  await delay(baseMilliseconds + millisecondsPerRoot * confinement.roots.folders.length, undefined, {
    signal,
  });
}
