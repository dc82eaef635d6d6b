import type { FetchLike } from '@modelcontextprotocol/client';
import { Failure, maxMessageBytes, tooLarge } from '../failure';
import { keepingLongNumbers } from './long-numbers';

export interface FetchOptions {
  headers: Record<string, string>;
  /** Gives fresh headers after a 401 or 403. */
  renewHeaders?: () => Promise<Record<string, string>>;
  onOverflow: (failure: Failure) => void;
}

/** The `fetch` for one server: with the entry's headers, a bound on each message, and no number rounded. */
export function createServerFetch({ headers, renewHeaders, onOverflow }: FetchOptions): FetchLike {
  const send: FetchLike = (url, init) => {
    const merged = new Headers(init?.headers);
    for (const [name, value] of Object.entries(headers)) if (!merged.has(name)) merged.set(name, value);
    return fetch(url, { ...init, headers: merged });
  };
  return async (url, init) => {
    let response = await send(url, init);
    if (renewHeaders && (response.status === 401 || response.status === 403)) {
      await response.body?.cancel();
      headers = await renewHeaders();
      response = await send(url, init);
    }
    return keepingLongNumbers(bounded(response, onOverflow));
  };
}

function bounded(response: Response, onOverflow: (failure: Failure) => void): Response {
  const declared = response.headers.has('content-encoding') ? null : response.headers.get('content-length');
  const isRedirect = response.status >= 300 && response.status < 400;
  if (!response.body || isRedirect || (declared !== null && Number(declared) <= maxMessageBytes))
    return response;
  const isEventStream = response.headers.get('content-type')?.includes('text/event-stream') ?? false;
  let bytes = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      const lineEnd = isEventStream ? chunk.lastIndexOf(10) : -1;
      bytes = lineEnd === -1 ? bytes + chunk.length : chunk.length - lineEnd;
      if (bytes > maxMessageBytes) {
        const failure = new Failure(tooLarge);
        onOverflow(failure);
        throw failure;
      }
      controller.enqueue(chunk);
    },
  });
  const { status, statusText, headers } = response;
  return new Response(response.body.pipeThrough(counter), { status, statusText, headers });
}
