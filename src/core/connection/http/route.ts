import {
  InsufficientScopeError,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type FetchLike,
} from '@modelcontextprotocol/client';
import type { Authorization } from '../../auth/authorization';
import type { RemoteEntry } from '../../config/entries/entry';
import { errorKindOf } from '../../errors';
import { log, logged } from '../../log';
import { abortable } from '../../scheduling';
import { Failure } from '../failure';
import type { Inbox, Link, Route } from '../link';
import { diagnoseAnswer, diagnoseEndpoint, diagnoseExpiry, diagnoseNetwork, statusOf } from './diagnose';
import { createServerFetch } from './fetch';
import { ReplyReader } from './replies';

export interface HttpContext {
  authorization: Authorization;
  /** Runs the entry's `headersHelper`. */
  helpHeaders?: () => Promise<Record<string, string>>;
}

function checkRequest({ url, headers }: RemoteEntry): void {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new Failure('With its variables filled in, "url" is not an http:// or https:// address.', {
      field: ['url'],
    });
  }
  for (const [name, value] of Object.entries(headers)) {
    try {
      new Headers([[name, value]]);
      // eslint-disable-next-line no-restricted-syntax -- The original error quotes the header's value, which may be a secret.
    } catch {
      throw new Failure(`The header "${name}" holds a character that HTTP forbids. Remove it.`, {
        field: ['headers', name],
      });
    }
  }
}

export function httpRoute(
  entry: RemoteEntry,
  context: HttpContext,
  kind = entry.type === 'sse' ? ('sse' as const) : ('http' as const),
): Route {
  const { authorization, helpHeaders } = context;
  let latestFetch: FetchLike | undefined;

  async function allHeaders(): Promise<Record<string, string>> {
    const helped = (await helpHeaders?.()) ?? {};
    checkRequest({ ...entry, headers: { ...entry.headers, ...helped } });
    const pairs = [...Object.entries(entry.headers), ...Object.entries(helped)];
    return Object.fromEntries(pairs.map(([name, value]) => [name.toLowerCase(), value]));
  }

  function explain(error: unknown): Failure | undefined {
    if (error instanceof Failure) return error;
    // The SDK wraps what `fetch` throws at its probe.
    if (error instanceof Error && error.cause instanceof Failure) return error.cause;
    if (error instanceof InsufficientScopeError)
      return authorization.needsScope(error.requiredScope, error.resourceMetadataUrl);
    return diagnoseNetwork(error, entry.url);
  }

  async function link(inbox: Inbox): Promise<Link> {
    const headers = await allHeaders();
    let cause: Failure | undefined;
    const onOverflow = (failure: Failure): void => {
      cause = failure;
      transport.close().catch(logged('The connection did not close after an oversized message'));
    };
    latestFetch = createServerFetch({ headers, renewHeaders: helpHeaders && allHeaders, onOverflow });
    const fetch = new ReplyReader(kind, inbox, {
      onMessage: (message) => transport.onmessage?.(message),
      onOddity: (oddity) => transport.onerror?.(oddity),
      onOverflow,
    }).wrap(latestFetch);
    // As in Claude Code, an entry that brings its own Authorization header has no OAuth to fall back on.
    const options =
      'authorization' in headers
        ? { fetch }
        : { fetch: authorization.watch(fetch), authProvider: authorization.provider };
    const url = new URL(entry.url);
    const transport =
      kind === 'sse' ? new SSEClientTransport(url, options) : new StreamableHTTPClientTransport(url, options);
    const streamable = transport instanceof StreamableHTTPClientTransport ? transport : undefined;
    return {
      transport,
      closeCause: () => cause,
      explain: (error) =>
        cause ?? explain(error) ?? (statusOf(error) === 401 ? diagnoseAnswer(error, entry) : undefined),
      explainExpiry: async (error, ping) =>
        streamable?.sessionId === undefined ? undefined : await diagnoseExpiry(error, ping),
      async end() {
        if (streamable)
          await abortable(streamable.terminateSession(), AbortSignal.timeout(1000)).catch((error: unknown) =>
            log.debug('A server did not confirm the end of its HTTP session', errorKindOf(error)),
          );
        await transport.close();
      },
    };
  }

  return {
    kind,
    link,
    async explainStart(error) {
      const known = explain(error) ?? (latestFetch && (await diagnoseEndpoint(error, entry, latestFetch)));
      return known ?? diagnoseAnswer(error, entry);
    },
    explainTimeout: (seconds, seen) =>
      new Failure(
        `It did not answer within ${seconds} s. ${seen ?? 'No message came.'} Check the URL and your network, or raise MCP_TIMEOUT.`,
        { field: ['url'] },
      ),
    fallback(error) {
      const refused = [400, 404, 405].includes(statusOf(error) ?? 0);
      return entry.type === 'auto' && kind === 'http' && refused
        ? httpRoute(entry, context, 'sse')
        : undefined;
    },
  };
}
