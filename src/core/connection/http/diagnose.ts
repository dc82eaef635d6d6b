import { SdkError, SdkErrorCode, SdkHttpError, SseError, type FetchLike } from '@modelcontextprotocol/client';
import type { RemoteEntry } from '../../config/entries/entry';
import { errorKindOf, messageOf, systemCodeOf } from '../../errors';
import { log } from '../../log';
import { oneLine } from '../../text';
import { Failure, isShapeError } from '../failure';

export function statusOf(error: unknown): number | undefined {
  if (error instanceof SdkHttpError) return error.status;
  if (error instanceof SseError) return error.code;
  // The SSE transport gives the status of a refused POST only in its message.
  const status = /^Error POSTing to endpoint \(HTTP (\d+)\)/.exec(messageOf(error))?.[1];
  return status === undefined ? undefined : Number(status);
}

function bodyOf(error: unknown): string {
  return error instanceof SdkHttpError && typeof error.data.text === 'string' ? error.data.text : '';
}

/** Explains a DNS, TCP or TLS error. Returns undefined if the server did answer. */
export function diagnoseNetwork(error: unknown, url: string): Failure | undefined {
  const { host } = new URL(url);
  const fail = (message: string): Failure => new Failure(message, { field: ['url'] });
  // The SSE transport gives the cause only in its message.
  const clues = `${systemCodeOf(error) ?? ''} ${error instanceof SseError ? error.message : ''}`;
  if (clues.includes('ECONNREFUSED'))
    return fail(`${host} refused the connection. Start the server, or check the port.`);
  if (/ENOTFOUND|EAI_AGAIN/.test(clues))
    return fail(`The host ${host} was not found. Check its spelling and your network.`);
  if (/WRONG_VERSION_NUMBER|wrong version number|PACKET_LENGTH/.test(clues)) {
    return fail(`${host} does not speak TLS. Try http:// in place of https://.`);
  }
  const tls = /\w*(?:CERT|SSL|TLS|UNABLE_TO_VERIFY)\w*|[\w -]*certificate[\w ]*/.exec(clues)?.[0];
  if (tls !== undefined) {
    return fail(
      `The TLS certificate of ${host} was not accepted (${tls.trim()}). For a private authority, set NODE_EXTRA_CA_CERTS.`,
    );
  }
  const broken = /ECONNRESET|EPIPE|ETIMEDOUT|E(?:HOST|NET)UNREACH|UND_ERR_\w+|other side closed/.exec(
    clues,
  )?.[0];
  return broken === undefined
    ? undefined
    : fail(`The connection to ${host} broke (${broken}). Check the server and your network.`);
}

export function diagnoseAnswer(error: unknown, entry: RemoteEntry): Failure {
  const status = statusOf(error);
  const fail = (message: string, field = 'url'): Failure => new Failure(message, { field: [field] });
  if (status === 401 || status === 403) {
    const field = entry.headersHelper === undefined ? 'headers' : 'headersHelper';
    const cause = status === 401 ? 'rejected the credentials (401)' : 'denied access (403)';
    return fail(`The server ${cause}. Check that the token is current and has the rights it needs.`, field);
  }
  if (status === 404)
    return fail(`Nothing is served at this URL (404). Check its path, which often ends in /mcp.`);
  const wrongType =
    error instanceof SdkError && error.code === SdkErrorCode.EraNegotiationFailed ? error.cause : error;
  if (messageOf(wrongType).includes('text/html')) return wrongAddress('gives a web page, not MCP');
  if (status === 200 || isShapeError(error)) return wrongAddress('does not answer as an MCP server');
  return fail(
    describeStatus(error) ?? `It did not answer as an MCP server: ${oneLine(messageOf(error), 300)}`,
  );
}

/** Describes an HTTP error status for the user. A body that is HTML is left out. */
export function describeStatus(error: unknown): string | undefined {
  const status = statusOf(error);
  if (status === undefined) return undefined;
  const body = bodyOf(error);
  const detail = oneLine(/^\s*</.test(body) ? '' : status < 400 ? messageOf(error) : body, 200);
  return `The server answered ${status}${detail && `: ${detail}`}. Check the URL and the server's own log.`;
}

function wrongAddress(finding: string): Failure {
  return new Failure(`This URL ${finding}. Use the address of the MCP endpoint, which often ends in /mcp.`, {
    field: ['url'],
  });
}

/** After a failed start, checks whether the URL serves the other transport or a web page. */
export async function diagnoseEndpoint(
  error: unknown,
  entry: RemoteEntry,
  fetch: FetchLike,
): Promise<Failure | undefined> {
  const status = statusOf(error) ?? 0;
  if (![200, 400, 404, 405, 406].includes(status)) return undefined;
  const done = new AbortController();
  const timer = setTimeout(() => done.abort(), 3000);
  const use = (type: string, label: string): Failure =>
    new Failure(`This URL speaks ${label}. Set "type" to "${type}".`, { field: ['type'] });
  const init = { signal: done.signal, redirect: 'manual' } as const;
  try {
    if (entry.type === 'sse') {
      const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
      const body = JSON.stringify({ jsonrpc: '2.0', id: 0, method: 'ping' });
      const response = await fetch(entry.url, { ...init, method: 'POST', headers, body });
      if ((await response.text()).includes('"jsonrpc"')) return use('http', 'Streamable HTTP');
    }
    const response = await fetch(entry.url, { ...init, headers: { accept: 'text/event-stream' } });
    const type = response.ok ? (response.headers.get('content-type') ?? '') : '';
    if (type.includes('text/html')) return wrongAddress('gives a web page, not MCP');
    return type.includes('text/event-stream') && status !== 400 && entry.type !== 'sse'
      ? use('sse', 'the older SSE transport')
      : undefined;
  } catch (probeError) {
    log.debug('The check of what a URL serves, after a failed start, failed too', errorKindOf(probeError));
    return undefined;
  } finally {
    clearTimeout(timer);
    done.abort();
  }
}

/** The specification says 404 for a forgotten session. Servers built on the SDK's examples say 400. */
export async function diagnoseExpiry(
  error: unknown,
  ping: () => Promise<unknown>,
): Promise<Failure | undefined> {
  const status = statusOf(error);
  if (status !== 400 && status !== 404) return undefined;
  const second = await ping().catch((refusal: unknown) => refusal);
  if (statusOf(second) !== status) return undefined;
  const wordsOf = (refusal: unknown): string =>
    bodyOf(refusal)
      .slice(0, 500)
      .replace(/[\w-]*\d[\w-]*/g, '');
  const isAboutSession = /session|initiali[sz]ed/i.test(wordsOf(second));
  // A request that ran and then lost its session is not refused in the same words as the ping.
  if (wordsOf(second) === wordsOf(error) && (status === 404 || isAboutSession))
    return new Failure('The session expired.', { undelivered: true });
  if (!isAboutSession) return undefined;
  return new Failure(`The session ended, and the request may have run. ${describeStatus(error) ?? ''}`);
}
