import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { errorKindOf } from '../errors';
import type { Disposable } from '../events';
import type { ModelTools } from '../llm/tools';
import { log, logged } from '../log';
import { coalesce } from '../scheduling';
import type { Patchbay } from '../service/patchbay';
import { Directory } from './tool-table';
import { endpoint, reject, rejectionOf } from './guard';
import { GatewaySession, type SessionContext } from './session';

type Needs = Pick<
  Patchbay,
  'config' | 'host' | 'onChange' | 'permissions' | 'resources' | 'servers' | 'toolbox'
>;

export interface GatewayAddress {
  url: string;
  headers: Record<string, string>;
}

const maxSessions = 16;

function closeSession(session: GatewaySession): Promise<void> {
  return session.close().catch(logged('A session of the gateway did not close cleanly'));
}

/** The MCP server through which VS Code sees our tools. This file loads the SDK, so import it on demand. */
export class Gateway {
  private readonly authorization = `Bearer ${randomBytes(32).toString('base64url')}`;
  private readonly directory: Directory;
  /** The least recently used comes first. */
  private readonly sessions = new Map<string, GatewaySession>();
  private readonly announceSoon = coalesce(50, () => this.announce());
  private readonly http = createServer((request, response) => {
    this.serve(request, response).catch((error: unknown) => {
      log.warn('The gateway could not serve a request', errorKindOf(error));
      if (response.headersSent) response.destroy();
      else reject(response, { status: 500, message: 'The gateway could not serve the request.' });
    });
  });
  private started: Promise<GatewayAddress> | undefined;
  private subscription: Disposable | undefined;
  private closed = false;

  constructor(
    private readonly patchbay: Needs,
    private readonly tools: ModelTools,
    private readonly options: Pick<SessionContext, 'mayElicit'> = { mayElicit: true },
  ) {
    this.directory = new Directory(patchbay);
  }

  /** Whether a client is connected, and so hears of changes to the list. */
  get hasSession(): boolean {
    return [...this.sessions.values()].some((session) => session.hasClient);
  }

  /** Resolves with the same address each time. MCP servers are not started until a client's first request. */
  start(): Promise<GatewayAddress> {
    if (this.closed) return Promise.reject(new Error('The gateway has been closed.'));
    return (this.started ??= this.listen().catch((error: unknown) => {
      this.started = undefined;
      throw error;
    }));
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.started?.catch(logged('The gateway was closed after it failed to start', 'debug'));
    this.subscription?.dispose();
    this.announceSoon.dispose();
    const stopped = new Promise((resolve) => this.http.close(resolve));
    await Promise.all([...this.sessions.values()].map(closeSession));
    this.http.closeAllConnections();
    await stopped;
  }

  private async listen(): Promise<GatewayAddress> {
    await once(this.http.listen(0, '127.0.0.1'), 'listening');
    const address = this.http.address();
    if (address === null || typeof address === 'string') throw new Error('The gateway was given no port.');
    this.subscription = this.patchbay.onChange(['config', 'server', 'permissions'], this.announceSoon);
    return {
      url: `http://127.0.0.1:${address.port}${endpoint}`,
      headers: { Authorization: this.authorization },
    };
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const rejection = rejectionOf(request, this.authorization);
    if (rejection) {
      reject(response, rejection);
      return;
    }
    const id = request.headers['mcp-session-id']?.toString();
    if (id === undefined) return this.open(request, response);

    const session = this.sessions.get(id);
    if (!session) {
      reject(response, { status: 404, message: 'The session has ended. Start a new one.' });
      return;
    }
    this.sessions.delete(id);
    this.sessions.set(id, session);
    if (request.method === 'GET') this.announceSoon();
    await session.serve(request, response);
  }

  private async open(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.method !== 'POST') {
      reject(response, { status: 400, message: 'Initialize a session first.' });
      return;
    }
    const { patchbay, tools, directory } = this;
    // Instructions are given once a session, and they come from the catalogues.
    await directory.catchUp();
    if (this.closed) return;
    const session = new GatewaySession({
      ...{ patchbay, tools, directory, ...this.options },
      onOpen: (id) => this.admit(id, session),
      onClose: (id) => this.sessions.delete(id),
    });
    await session.open(request, response);
  }

  private admit(id: string, session: GatewaySession): void {
    if (this.sessions.size >= maxSessions) {
      const all = [...this.sessions.values()];
      const evicted = all.find(({ hasClient }) => !hasClient) ?? all[0];
      if (evicted) void closeSession(evicted);
    }
    this.sessions.set(id, session);
  }

  private announce(): void {
    if (this.sessions.size === 0) return;
    const { version } = this.directory.listing;
    for (const session of this.sessions.values()) session.announce(version);
  }
}
