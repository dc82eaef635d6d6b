import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { createResponder } from '../servers/responder.mjs';

export type Handler = (request: IncomingMessage, response: ServerResponse) => unknown;

/** Listens on loopback. `close` also cuts the open connections, as a server that dies does. */
export async function listen(handler: Handler, port = 0, server: Server = createServer()) {
  server.on('request', handler);
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const address = server.address() as AddressInfo;
  return {
    port: address.port,
    origin: `http://127.0.0.1:${address.port}`,
    close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      return closed;
    },
  };
}

export function sendJson(response: ServerResponse, status: number, body: unknown) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

export interface Message {
  id?: number | string;
  method?: string;
  params?: { name?: string; cursor?: string };
}

/** test/servers/responder.mjs on Streamable HTTP, with sessions. */
export class PlainEndpoint {
  sessions = new Set<string>();
  events: Record<string, unknown>[] = [];
  requests: { method?: string; headers: IncomingMessage['headers']; message?: Message }[] = [];
  /** Sees each request first, and returns true when it has answered it. */
  intercept?: (request: IncomingMessage, response: ServerResponse, message?: Message) => unknown;
  private readonly respond;

  /** `json` answers with a plain body in place of an event stream. `forgotten` is the status for an unknown session. */
  constructor(private readonly script: { json?: boolean; forgotten?: number; [key: string]: unknown } = {}) {
    this.respond = createResponder(script, (event: Record<string, unknown>) => this.events.push(event));
  }

  /** The names of the tools that ran. */
  get calls() {
    return this.events.flatMap(({ call }) => call ?? []);
  }

  handle: Handler = async (request, response) => {
    const { method, headers } = request;
    const message: Message | undefined = method === 'POST' ? JSON.parse(await text(request)) : undefined;
    this.requests.push({ method, headers, message });
    if ((await this.intercept?.(request, response, message)) === true) return;

    const session = String(headers['mcp-session-id']);
    if (message?.method === 'initialize') {
      const id = randomUUID();
      this.sessions.add(id);
      response.setHeader('mcp-session-id', id);
    } else if (!this.sessions.has(session)) {
      const status = 'mcp-session-id' in headers ? (this.script.forgotten ?? 404) : 400;
      const error = { code: -32000, message: 'No valid session ID provided' };
      return sendJson(response, status, { jsonrpc: '2.0', id: null, error });
    }
    if (method === 'DELETE') this.sessions.delete(session);
    if (!message) return response.writeHead(method === 'DELETE' ? 200 : 405).end();

    if (message.id === undefined) response.writeHead(202).end();
    else if (!this.script.json)
      response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
    await this.respond(message, (reply: Message | string) => {
      const json = typeof reply === 'string' ? reply : JSON.stringify(reply);
      if (!this.script.json) response.write(`data: ${json}\n\n`);
      else if (typeof reply === 'string' || 'id' in reply)
        response.writeHead(200, { 'content-type': 'application/json' }).end(json);
    });
    if (response.headersSent) response.end();
  };
}
