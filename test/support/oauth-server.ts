import { createHash, randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import type { Browser } from '../../src/core/auth/grant';
import { listen, PlainEndpoint, sendJson, type Message } from './http-server';

interface Permit {
  clientId: string;
  scope: string;
  account: string;
}

type Fields = Record<string, string>;

/** An authorization server whose user agrees at once: fetching its page, with redirects, completes a sign-in. */
export class AuthorizationServer {
  origin = '';
  /** The host of the sign-in page. */
  pageHost = '127.0.0.1';
  /** Fill it in for a pre-registered client. */
  clients = new Map<string, { secret?: string; redirects?: string[] }>();
  accessTokens = new Map<string, Permit>();
  /** Each works once. */
  refreshTokens = new Map<string, Permit>();
  /** The query of each visit to the sign-in page, the type of each token request, and each revoked token. */
  visits: Record<string, string>[] = [];
  grants: string[] = [];
  revoked: string[] = [];
  headersSeen: IncomingMessage['headers'][] = [];
  /** Without one of these it leaves that endpoint out of its metadata. */
  offers = { registration: true, revocation: true };
  userAgrees = true;
  /** Who is at the sign-in page. */
  account = 'user';
  /** The form of each token request. */
  tokenRequests: Fields[] = [];
  /** Laid over the metadata, a registration, the tokens and the redirect's query. Undefined removes a field. */
  overrides: Partial<Record<'metadata' | 'client' | 'tokens', object>> & { answer?: Fields } = {};
  metadataPath = '/.well-known/oauth-authorization-server';
  /** Sees each request first, and returns true when it has answered it. */
  intercept?: (path: string, form: Fields, response: ServerResponse) => unknown;
  close = (): Promise<unknown> => Promise.resolve();
  private codes = new Map<string, Permit & { challenge: string; redirect: string }>();

  static async start() {
    const server = new AuthorizationServer();
    const { origin, close } = await listen((request, response) => server.handle(request, response));
    return Object.assign(server, { origin, close });
  }

  private async handle(request: IncomingMessage, response: ServerResponse) {
    const { pathname, searchParams } = new URL(request.url!, this.origin);
    const body = await text(request);
    this.headersSeen.push(request.headers);
    const form = Object.fromEntries(new URLSearchParams(body));
    if (pathname === '/token') this.tokenRequests.push(form);
    if ((await this.intercept?.(pathname, form, response)) === true) return;
    if (pathname === this.metadataPath) return sendJson(response, 200, this.metadata());
    if (pathname === '/authorize') return this.authorize(Object.fromEntries(searchParams), response);
    if (pathname === '/register') {
      const metadata = JSON.parse(body);
      const client = { ...metadata, client_id: `client-${randomUUID()}`, ...this.overrides.client };
      this.clients.set(String(client.client_id), { redirects: metadata.redirect_uris });
      return sendJson(response, 201, client);
    }
    if (pathname !== '/token' && pathname !== '/revoke') return response.writeHead(404).end();

    const basic = request.headers.authorization?.replace('Basic ', '');
    const [clientId, secret] = basic ? atob(basic).split(':') : [form.client_id, form.client_secret];
    const client = this.clients.get(clientId);
    if (!client || client.secret !== secret) return sendJson(response, 401, { error: 'invalid_client' });
    if (pathname === '/token') return this.token(clientId, form, response);
    this.revoked.push(form.token);
    this.accessTokens.delete(form.token);
    this.refreshTokens.delete(form.token);
    response.end();
  }

  private metadata() {
    const { origin, offers } = this;
    return {
      issuer: origin,
      authorization_endpoint: `${origin.replace('127.0.0.1', this.pageHost)}/authorize`,
      token_endpoint: `${origin}/token`,
      ...(offers.registration && { registration_endpoint: `${origin}/register` }),
      ...(offers.revocation && { revocation_endpoint: `${origin}/revoke` }),
      response_types_supported: ['code'],
      code_challenge_methods_supported: ['S256'],
      token_endpoint_auth_methods_supported: ['none', 'client_secret_basic'],
      ...this.overrides.metadata,
    };
  }

  private authorize(query: Record<string, string>, response: ServerResponse) {
    this.visits.push(query);
    const {
      client_id: clientId,
      redirect_uri: redirect,
      code_challenge: challenge,
      scope = '',
      state,
    } = query;
    const client = this.clients.get(clientId);
    if (!client || client.redirects?.includes(redirect) === false)
      return response.writeHead(400).end('Unknown client.');
    const code = randomUUID();
    this.codes.set(code, { clientId, scope, account: this.account, challenge, redirect });
    const target = new URL(redirect);
    target.searchParams.set('state', state);
    if (this.userAgrees) target.searchParams.set('code', code);
    else target.searchParams.set('error', 'access_denied');
    for (const [name, value] of Object.entries(this.overrides.answer ?? {}))
      target.searchParams.set(name, value);
    response.writeHead(302, { location: target.href }).end();
  }

  private token(clientId: string, form: Record<string, string>, response: ServerResponse) {
    this.grants.push(form.grant_type);
    const code = this.codes.get(form.code);
    const proof = createHash('sha256').update(`${form.code_verifier}`).digest('base64url');
    const isProven = code?.challenge === proof && code.redirect === form.redirect_uri;
    const permit = isProven ? code : this.refreshTokens.get(form.refresh_token);
    this.codes.delete(form.code);
    this.refreshTokens.delete(form.refresh_token);
    if (permit?.clientId !== clientId) return sendJson(response, 400, { error: 'invalid_grant' });
    const tokens = { access_token: `access-${randomUUID()}`, refresh_token: `refresh-${randomUUID()}` };
    this.accessTokens.set(tokens.access_token, permit);
    this.refreshTokens.set(tokens.refresh_token, permit);
    sendJson(response, 200, {
      ...tokens,
      token_type: 'Bearer',
      expires_in: 3600,
      scope: permit.scope,
      ...this.overrides.tokens,
    });
  }
}

/**
 * An MCP server at `url` behind OAuth, with an authorization server of its own. Its tools `echo` and `write`
 * answer with their arguments as JSON. `write` needs the scope `write`, and all else the scope `read`.
 */
export async function startOAuthServer() {
  const tools = ['echo', 'write'].map((name) => ({ name, inputSchema: { type: 'object' } }));
  const endpoint = new PlainEndpoint({ tools });
  const metadataPath = '/.well-known/oauth-protected-resource';
  const { origin, close } = await listen((request, response) => {
    if (!request.url?.startsWith(metadataPath)) return endpoint.handle(request, response);
    const resource = origin + request.url.slice(metadataPath.length);
    const metadata = { resource, authorization_servers: [server.authority.origin], ...server.metadata };
    sendJson(response, server.metadataStatus, server.metadataStatus === 200 ? metadata : {});
  });
  const server = {
    url: `${origin}/mcp`,
    endpoint,
    /** Laid over its resource metadata. */
    metadata: {} as object,
    metadataStatus: 200,
    /** What a refusal names, in place of the one scope that is needed. */
    demandedScope: undefined as string | undefined,
    /** The account of each tool call that it let through. */
    callers: [] as string[],
    /** Assign another to move the authorization server. */
    authority: await AuthorizationServer.start(),
    close: (): Promise<unknown> => Promise.all([close(), server.authority.close()]),
  };

  endpoint.intercept = ({ headers, url }, response, message?: Message) => {
    const permit = server.authority.accessTokens.get(headers.authorization?.replace('Bearer ', '') ?? '');
    const scope = message?.params?.name === 'write' ? 'write' : 'read';
    if (permit?.scope.split(' ').includes(scope)) {
      if (message?.method === 'tools/call') server.callers.push(permit.account);
      return false;
    }
    const error = permit ? 'insufficient_scope' : 'invalid_token';
    const challenge = `Bearer error="${error}", scope="${server.demandedScope ?? scope}", resource_metadata="${origin}${metadataPath}${url}"`;
    response.writeHead(permit ? 403 : 401, { 'www-authenticate': challenge }).end();
    return true;
  };
  return server;
}

/** A browser that follows each page's redirects, and keeps the addresses that it was given. */
export class TestBrowser implements Browser {
  opened: string[] = [];
  /** What the user types at each question for a client's secret. With none left the user gives up. */
  secrets: string[] = [];

  externalUrl = async (url: string) => url;
  askClientSecret = async () => this.secrets.shift();
  open = async (url: string) => {
    this.opened.push(url);
    await (await fetch(url)).text();
  };
}
