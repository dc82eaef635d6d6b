import type { FetchLike } from '@modelcontextprotocol/client';
import { Failure, maxMessageBytes, tooLarge } from '../failure';
import { exactEvents, withExactJson } from './long-numbers';

export interface FetchOptions {
  headers: Record<string, string>;
  /** Gives fresh headers after a 401 or 403. */
  renewHeaders?: () => Promise<Record<string, string>>;
  onOverflow: (failure: Failure) => void;
}

/** The `fetch` for one server. It adds the entry's headers, limits message size and keeps long numbers exact. */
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
    return withExactJson(bounded(response, onOverflow));
  };
}

function bounded(response: Response, onOverflow: (failure: Failure) => void): Response {
  const declared = response.headers.has('content-encoding') ? null : response.headers.get('content-length');
  const isRedirect = response.status >= 300 && response.status < 400;
  const isEventStream = response.headers.get('content-type')?.toLowerCase().includes('text/event-stream');
  const isSmall = declared !== null && Number(declared) <= maxMessageBytes;
  if (!response.body || isRedirect || (isSmall && !isEventStream)) return response;
  const checkSize = (bytes: number): void => {
    if (bytes <= maxMessageBytes) return;
    const failure = new Failure(tooLarge);
    onOverflow(failure);
    throw failure;
  };
  const { status, statusText, headers } = response;
  const body = response.body.pipeThrough(isEventStream ? exactEvents(checkSize) : counted(checkSize));
  return new Response(body, { status, statusText, headers });
}

function counted(checkSize: (bytes: number) => void): TransformStream<Uint8Array, Uint8Array> {
  let bytes = 0;
  return new TransformStream({
    transform(chunk, controller) {
      checkSize((bytes += chunk.length));
      controller.enqueue(chunk);
    },
  });
}
