import { createContext, Script, type Context } from 'node:vm';
import { isObject } from '../json';

const limitMilliseconds = 25;
const maxAttempts = 3;

let runner: { script: Script; context: Context } | undefined;

/**
 * Runs work that has no side effects, and stops it when its time is up, inside a regular expression too. Only `vm`
 * can do that on this thread. Returns undefined where the work was stopped.
 */
export function withinTimeLimit<T>(work: () => T): T | undefined {
  const { script, context } = (runner ??= { script: new Script('work()'), context: createContext() });
  let result: T | undefined;
  context.work = () => (result = work());
  try {
    // The limit is on the clock. On a busy machine it can pass while this process hardly ran.
    for (
      let attempt = 1, left = limitMilliseconds;
      attempt <= maxAttempts && left > limitMilliseconds / 2;
      attempt++
    ) {
      const before = process.cpuUsage();
      try {
        script.runInContext(context, { timeout: Math.ceil(left) });
        break;
      } catch (error) {
        if (!isObject(error) || error.code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      }
      const { user, system } = process.cpuUsage(before);
      left -= (user + system) / 1000;
    }
    return result;
  } finally {
    context.work = undefined;
  }
}
