// `JSON.stringify`, `structuredClone` and most code that walks data overflow the stack at a few thousand levels.

import { isArray, isContainer } from './json';
import type { Steps } from './steps';

/** For all data that goes to a server or comes from one. */
export const maxDepth = 256;

/** Whether the data has more than `limit` levels of lists and objects. */
export function* isTooDeep(data: unknown, limit = maxDepth): Steps<boolean> {
  let level: object[] = isContainer(data) ? [data] : [];
  let visited = 0;
  for (let depth = 1; level.length > 0; depth++) {
    if (depth > limit) return true;
    const next: object[] = [];
    for (const container of level) {
      const members: unknown[] = isArray(container) ? container : Object.values(container);
      for (const member of members) {
        if (isContainer(member)) next.push(member);
        if (++visited % 10_000 === 0) yield;
      }
    }
    level = next;
  }
  return false;
}

/** A copy in which "…" stands for whatever lies below `limit` levels. */
export function* cutDeep(data: unknown, limit = maxDepth): Steps<unknown> {
  if (!isContainer(data)) return data;
  if (limit === 0) return '…';
  const members: [string, unknown][] = [];
  for (const [key, member] of Object.entries(data))
    if (members.push([key, yield* cutDeep(member, limit - 1)]) % 500 === 0) yield;
  return isArray(data) ? members.map(([, member]) => member) : Object.fromEntries(members);
}
