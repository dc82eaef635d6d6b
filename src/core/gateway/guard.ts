import { timingSafeEqual } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';

export const endpoint = '/mcp';

export interface Rejection {
  status: number;
  message: string;
}

/** Why a request must be rejected, or undefined if it may reach the gateway. */
export function rejectionOf(
  { headers, socket, url }: IncomingMessage,
  authorization: string,
): Rejection | undefined {
  // Guards against DNS rebinding: a web page whose domain resolves to this machine still sends that domain as
  // Host.
  const hosts = ['127.0.0.1', 'localhost'].map((name) => `${name}:${socket.localPort ?? ''}`);
  if (!hosts.includes(headers.host ?? '')) return { status: 403, message: 'The Host header is not allowed.' };
  // The gateway serves no page, so any origin is a foreign one.
  if (headers.origin !== undefined)
    return { status: 403, message: 'Requests from web pages are not allowed.' };
  const [given, expected] = [Buffer.from(headers.authorization ?? ''), Buffer.from(authorization)];
  // After a 401 a client would start an OAuth sign-in, which cannot help here.
  if (given.length !== expected.length || !timingSafeEqual(given, expected))
    return { status: 403, message: 'The token is missing or wrong.' };
  return url === endpoint ? undefined : { status: 404, message: `The gateway is at ${endpoint}.` };
}

export function reject(response: ServerResponse, { status, message }: Rejection): void {
  response.writeHead(status, { 'content-type': 'application/json', connection: 'close' });
  response.end(JSON.stringify({ jsonrpc: '2.0', id: null, error: { code: -32000, message } }));
}
