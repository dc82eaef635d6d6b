import type { FetchLike } from '@modelcontextprotocol/client';
import { Failure, maxMessageBytes, tooLarge } from '../failure';
import { patientFetch } from './patient-fetch';

export interface FetchOptions {
  headers: Record<string, string>;
  /** Gives fresh headers after a 401 or 403. */
  renewHeaders?: () => Promise<Record<string, string>>;
  onOverflow: (failure: Failure) => void;
}

export function isEventStream({ headers }: Response): boolean {
  return headers.get('content-type')?.toLowerCase().includes('text/event-stream') === true;
}

/** The `fetch` for one server. It adds the entry's headers, and limits the size of a body that is read whole. */
export function createServerFetch({ headers, renewHeaders, onOverflow }: FetchOptions): FetchLike {
  const send: FetchLike = (url, init) => {
    const merged = new Headers(init?.headers);
    for (const [name, value] of Object.entries(headers)) if (!merged.has(name)) merged.set(name, value);
    return patientFetch(url, { ...init, headers: merged });
  };
  return async (url, init) => {
    let response = await send(url, init);
    if (renewHeaders && (response.status === 401 || response.status === 403)) {
      await response.body?.cancel();
      headers = await renewHeaders();
      response = await send(url, init);
    }
    return bounded(response, onOverflow);
  };
}

function bounded(response: Response, onOverflow: (failure: Failure) => void): Response {
  const declared = response.headers.has('content-encoding') ? null : response.headers.get('content-length');
  const isSmall = declared !== null && Number(declared) <= maxMessageBytes;
  const isRedirect = response.status >= 300 && response.status < 400;
  // A stream has no end, so its limit is for each event: see replies.ts.
  if (!response.body || isRedirect || isSmall || (response.status === 200 && isEventStream(response)))
    return response;
  let bytes = 0;
  const counted = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      if ((bytes += chunk.length) > maxMessageBytes) {
        const failure = new Failure(tooLarge);
        onOverflow(failure);
        throw failure;
      }
      controller.enqueue(chunk);
    },
  });
  const { status, statusText, headers } = response;
  return new Response(response.body.pipeThrough(counted), { status, statusText, headers });
}
