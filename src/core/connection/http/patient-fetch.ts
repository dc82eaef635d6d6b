// Node's `fetch` gives up after 300 silent seconds, but how long a call may take is for the entry's `timeout` to say.
// The usual cure is a dispatcher of one's own, which VS Code's `fetch` replaces in order to apply the proxy
// settings. So the limits are lifted from each request as Node creates it.

import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { isObject } from '../../json';

const channel = 'undici:request:create';

/** The URLs of our requests that are on their way. Other extensions' requests keep their limits. */
const underWay = new Map<string, number>();

function liftLimits(message: unknown): void {
  const request = isObject(message) ? message.request : undefined;
  if (!isObject(request)) return;
  // For a proxy that is not asked for a tunnel, the path is the whole URL.
  const path = String(request.path);
  if (underWay.has(path.startsWith('/') ? String(request.origin).replace(/\/$/, '') + path : path))
    Object.assign(request, { headersTimeout: 0, bodyTimeout: 0 });
}

/** Like `fetch`, but it waits until its signal aborts. */
export async function patientFetch(url: string | URL, init: RequestInit): Promise<Response> {
  const { origin, pathname, search } = new URL(url);
  const key = origin + pathname + search;
  if (underWay.size === 0) subscribe(channel, liftLimits);
  underWay.set(key, (underWay.get(key) ?? 0) + 1);
  try {
    return await fetch(url, init);
  } finally {
    const others = (underWay.get(key) ?? 1) - 1;
    if (others > 0) underWay.set(key, others);
    else underWay.delete(key);
    if (underWay.size === 0) unsubscribe(channel, liftLimits);
  }
}
