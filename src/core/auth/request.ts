import { errorKindOf } from '../errors';
import { isObject, parseJson, type JsonObject } from '../json';
import { readLimitedText } from '../streams';
import { oneLine } from '../text';

const maxReplyBytes = 1024 * 1024;
const requestSeconds = 30;
const maxRedirects = 5;
const passingErrors = ['server_error', 'temporarily_unavailable', 'slow_down'];

/** The server gave no verdict, so the same request may work later. The message has no next step. */
export class Outage extends Error {
  /** Set when a reply came that was neither an error of OAuth nor what was asked for. */
  status?: number;
}

/** The authorization server said no. */
export class Refusal extends Error {
  constructor(
    readonly code: string,
    description = '',
  ) {
    const reason = oneLine(description, 200).replace(/\.$/, '');
    const more = reason === '' || reason === code ? '' : ` (${reason})`;
    super(`The authorization server refused: ${oneLine(code, 100)}${more}.`);
  }
}

export interface Reply {
  /** How a message names the server that sent it. */
  sender: string;
  status: number;
  headers: Headers;
  /** Undefined when it is neither a JSON object nor a form. */
  body: JsonObject | undefined;
}

/**
 * A request within limits of time and size. It has none of the entry's headers, which are meant only for the MCP
 * server. It can carry a secret, so it follows a redirect only on the same host, and never from https to http.
 */
export async function request(
  address: string | URL,
  init: RequestInit,
  role = 'authorization server',
): Promise<Reply> {
  const followed = init.method === 'POST' ? [307, 308] : [301, 302, 303, 307, 308];
  let url = new URL(address);
  for (let redirects = 0; ; redirects++) {
    const reply = await send(url, init, `The ${role} ${url.host}`);
    const location = followed.includes(reply.status) ? reply.headers.get('location') : null;
    if (location === null || redirects === maxRedirects || !URL.canParse(location, url.href)) return reply;
    const next = new URL(location, url);
    if (next.host !== url.host || ![url.protocol, 'https:'].includes(next.protocol)) return reply;
    url = next;
  }
}

async function send(address: URL, init: RequestInit, sender: string): Promise<Reply> {
  const timeout = AbortSignal.timeout(requestSeconds * 1000);
  const signal = init.signal ? AbortSignal.any([init.signal, timeout]) : timeout;
  try {
    const response = await fetch(address, { redirect: 'manual', ...init, signal });
    const { status, headers } = response;
    const tooLong = (): Outage => new Outage(`${sender} sent a reply larger than the limit of 1 MB.`);
    const text = await readLimitedText(response.body, maxReplyBytes, tooLong);
    return { sender, status, headers, body: parseBody(text.trim()) };
  } catch (cause) {
    init.signal?.throwIfAborted();
    if (cause instanceof Outage) throw cause;
    const reason = timeout.aborted ? `within ${requestSeconds} s` : `(${errorKindOf(cause)})`;
    throw new Outage(`${sender} did not answer ${reason}.`, { cause });
  }
}

/** The content type is often wrong, so the text decides. Some servers send a form. */
function parseBody(text: string): JsonObject | undefined {
  if (/^\w+=\S*$/.test(text)) return Object.fromEntries(new URLSearchParams(text));
  const value = parseJson(text);
  return isObject(value) ? value : undefined;
}

export function outageOf({ sender, status }: Reply): Outage | undefined {
  return status >= 500 || status === 408 || status === 429
    ? new Outage(`${sender} answered with status ${status}.`)
    : undefined;
}

/** The error that an OAuth error code stands for. */
export function errorFor(code: string, description?: string): Outage | Refusal {
  return passingErrors.includes(code)
    ? new Outage(`The authorization server is in trouble (${code}).`)
    : new Refusal(code, description);
}

/** Why a reply does not hold what was asked for. `secrets` were in the request, and a server may quote them. */
export function errorOf(reply: Reply, wanted: string, secrets: (string | undefined)[]): Outage | Refusal {
  const { sender, status, body = {} } = reply;
  const details = isObject(body.error) ? body.error : body;
  const firstText = (...values: unknown[]): string | undefined => {
    const text = values.filter((value) => typeof value === 'string').find((value) => value !== '');
    return secrets.reduce((rest, secret) => (secret ? rest?.replaceAll(secret, '••••') : rest), text);
  };
  const code = firstText(details.error, details.code);
  const description = firstText(details.error_description, details.message);
  // A server that throws on a dead token says 500, and waiting would never help.
  const outage = status === 500 && code === 'invalid_grant' ? undefined : outageOf(reply);
  if (outage) return outage;
  if (code !== undefined) return errorFor(code, description);
  if (status === 400 || status === 401 || (status > 401 && reply.body))
    return new Refusal(`status ${status}`, description);
  return Object.assign(new Outage(`${sender} answered with status ${status}, and no usable ${wanted}.`), {
    status,
  });
}
