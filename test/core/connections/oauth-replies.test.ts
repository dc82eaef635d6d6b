import type { ServerResponse } from 'node:http';
import { isSpecType } from '@modelcontextprotocol/client';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readClient, readMetadata, readResource, readTokens } from '../../../src/core/auth/replies';
import { sendJson } from '../../support/http-server';
import type { AuthorizationServer } from '../../support/oauth-server';
import { echo, echoed, setUp, signedIn } from './oauth-setting';
import { serve } from './setting';

type Answer = (response: ServerResponse) => unknown;

const json =
  (status: number, body: unknown): Answer =>
  (response) =>
    sendJson(response, status, body);
const text =
  (status: number, body: string): Answer =>
  (response) =>
    response.writeHead(status).end(body);
const endless: Answer = (response) => {
  const more = () => response.write(' '.repeat(200_000));
  response.on('drain', more);
  more();
};

function answerAt(authority: AuthorizationServer, path: string, answer: Answer) {
  authority.intercept = (asked, _form, response) => asked === path && (answer(response), true);
}

describe('a plain slip', () => {
  it.each<[keyof AuthorizationServer['overrides'], object]>([
    ['tokens', { id_token: null, refresh_token: null, scope: null, expires_in: null, error: null }],
    ['tokens', { token_type: undefined, expires_in: 'never', scope: ['read'] }],
    ['client', { client_secret: null, client_secret_expires_at: null, logo_uri: null, contacts: null }],
    ['client', { client_id: 42, client_id_issued_at: '1700000000', redirect_uris: undefined }],
    ['client', { client_secret: '', token_endpoint_auth_method: 'client_secret_basic' }],
    ['metadata', { scopes_supported: null, service_documentation: '', response_types_supported: undefined }],
    ['metadata', { token_endpoint: '/token', code_challenge_methods_supported: 'S256' }],
  ])('in the %s is repaired: %j', async (reply, fields) => {
    const { bay, authority, signIn } = await setUp();
    authority.overrides = { [reply]: fields };
    await signIn();
    expect(await echo(bay)).toBe(echoed);
  });

  it('in the resource metadata is repaired', async () => {
    const { bay, remote, authority, signIn } = await setUp();
    const resource = [`${remote.url}/other`, remote.url];
    remote.metadata = { resource, authorization_servers: authority.origin, scopes_supported: null };
    await signIn();
    expect([await echo(bay), authority.visits[0].resource]).toEqual([echoed, remote.url]);
  });

  it('such as tokens in a form is repaired', async () => {
    const { bay, authority, signIn } = await setUp();
    authority.accessTokens.set('in-a-form', { clientId: '', scope: 'read', account: '' });
    answerAt(authority, '/token', text(200, 'access_token=in-a-form&scope=&token_type=bearer'));
    await signIn();
    expect(await echo(bay)).toBe(echoed);
  });

  it('such as a page at an unknown path does not end the search for metadata', async () => {
    const { bay, authority, signIn } = await setUp();
    answerAt(authority, authority.metadataPath, text(200, '<html>Welcome</html>'));
    authority.metadataPath = '/.well-known/openid-configuration';
    authority.overrides.metadata = { scopes_supported: ['offline_access'] };
    await signIn();
    expect([await echo(bay), authority.visits[0].scope]).toEqual([echoed, 'read offline_access']);
  });

  it.each([null, ''])('such as %j for the refresh token of a renewal keeps the earlier one', async (none) => {
    const { bay, authority } = await signedIn();
    const kept = new Map(authority.refreshTokens);
    authority.overrides.tokens = { refresh_token: none };
    for (let round = 0; round < 2; round++) {
      authority.accessTokens.clear();
      authority.refreshTokens = new Map(kept);
      expect(await echo(bay)).toBe(echoed);
    }
  });

  it('in a field that is not needed never loses a reply, and no damage reaches the SDK', () => {
    const url = new URL('https://login.example/metadata');
    const damage = (...names: string[]) =>
      fc.dictionary(
        fc.constantFrom(...names),
        fc.oneof(fc.jsonValue(), fc.constantFrom(null, '', [], '//', '/x')),
      );
    const needed = {
      access_token: 'a',
      client_id: 'c',
      issuer: url.origin,
      authorization_endpoint: `${url.origin}/a`,
      token_endpoint: `${url.origin}/t`,
      resource: url.origin,
    };
    const others = damage(
      ...['token_type', 'refresh_token', 'id_token', 'scope', 'expires_in', 'client_secret', 'redirect_uris'],
      ...['token_endpoint_auth_method', 'registration_endpoint', 'revocation_endpoint', 'scopes_supported'],
      ...['response_types_supported', 'code_challenge_methods_supported', 'authorization_servers'],
    );
    fc.assert(
      fc.property(others, damage(...Object.keys(needed)), (slips, faults) => {
        const body = { ...needed, ...slips };
        expect(isSpecType.OAuthTokens(readTokens(body))).toBe(true);
        expect(isSpecType.OAuthClientInformationFull(readClient(body))).toBe(true);
        expect(isSpecType.OAuthMetadata(readMetadata(body, url))).toBe(true);
        expect(readResource(body)?.resources).toEqual([url.origin]);

        const broken = { ...body, ...faults };
        const [tokens, client, metadata] = [
          readTokens(broken),
          readClient(broken),
          readMetadata(broken, url),
        ];
        expect(!tokens || isSpecType.OAuthTokens(tokens)).toBe(true);
        expect(!client || isSpecType.OAuthClientInformationFull(client)).toBe(true);
        expect(typeof metadata === 'string' || isSpecType.OAuthMetadata(metadata)).toBe(true);
      }),
    );
  });
});

describe('a reply that cannot be used', () => {
  const metadata = '/.well-known/oauth-authorization-server';
  it.each<[string, string, Answer]>([
    ['/token', 'answered with status 503. Try again later.', text(503, '<html>Down</html>')],
    ['/token', 'answered with status 200, and no usable token.', json(200, { access_token: null })],
    ['/token', 'and no usable token.', json(200, { access_token: 'two\nlines' })],
    [
      '/token',
      'refused: bad_code (Too old). Sign in again.',
      json(200, { error: 'bad_code', error_description: 'Too\nold.' }),
    ],
    ['/token', 'refused: denied (No seat).', json(403, { error: { code: 'denied', message: 'No seat' } })],
    ['/token', 'larger than the limit of 1 MB.', endless],
    ['/register', 'refused: status 403. It registered no client. Register one there', json(403, {})],
    ['/register', 'It registered no client. Register one there', text(403, 'Forbidden')],
    ['/register', 'and no usable client id.', json(201, [])],
    ['/register', 'answered with status 429. Try again later.', text(429, '')],
    [
      metadata,
      'has no usable "authorization_endpoint".',
      json(200, { issuer: 'x', authorization_endpoint: 'javascript:1' }),
    ],
    [metadata, 'answered with status 502. Try again later.', text(502, '')],
    [metadata, 'larger than the limit of 1 MB.', endless],
  ])('from %s is told as "%s"', async (path, message, answer) => {
    const { host, authority, signIn } = await setUp();
    answerAt(authority, path, answer);
    await expect(signIn()).rejects.toThrow(message);
    expect(host.stored.size).toBe(0);
  });

  it('is told without a secret that it quotes', async () => {
    const { authority, browser, signIn } = await setUp({ oauth: { clientId: 'ours' } });
    authority.clients.set('ours', {});
    browser.secrets = ['typed-secret'];
    answerAt(authority, '/token', json(400, { error: 'no', error_description: 'Not typed-secret' }));
    await expect(signIn()).rejects.toThrow('refused: no (Not ••••).');
  });

  it('such as metadata without S256 opens no page', async () => {
    const { authority, browser, signIn } = await setUp();
    authority.overrides.metadata = { code_challenge_methods_supported: ['plain'] };
    await expect(signIn()).rejects.toThrow('does not offer PKCE with S256. Tell its owner');
    expect(browser.opened).toEqual([]);
  });
});

describe('a redirect of the token endpoint', () => {
  it('is followed on its own host, and nowhere else', async () => {
    const { authority, signIn } = await setUp();
    const reached: unknown[] = [];
    const elsewhere = await serve((request, response) => response.end(String(reached.push(request.url))));
    let location = `${elsewhere.origin}/token`;
    authority.overrides.metadata = { token_endpoint: `${authority.origin}/old` };
    answerAt(authority, '/old', (response) => response.writeHead(307, { location }).end());
    await expect(signIn()).rejects.toThrow('answered with status 307');
    location = '/token';
    await signIn();
    expect([reached, authority.grants]).toEqual([[], ['authorization_code']]);
  });
});

describe('trouble at a renewal', () => {
  it.each<[string, string, Answer]>([
    ['503', '/token', text(503, 'Service Unavailable')],
    ['500 with an error', '/token', json(500, { error: 'server_error' })],
    ['429', '/token', json(429, { error: 'too_many_requests' })],
    ['400 that says it will pass', '/token', json(400, { error: 'temporarily_unavailable' })],
    ['a maintenance page', '/token', text(200, '<html>Back soon</html>')],
    ["a firewall's page", '/token', text(403, '<html>Blocked</html>')],
    ['a cut reply', '/token', (response) => response.write('{', () => response.destroy())],
    ['503 for the metadata', '/.well-known/oauth-authorization-server', text(503, '')],
  ])('such as %s says to try later, and then the sign-in works', async (_name, path, answer) => {
    const { bay, server, authority } = await signedIn();
    authority.accessTokens.clear();
    answerAt(authority, path, answer);
    await expect(echo(bay)).rejects.toThrow(
      'could not be renewed; try again later. The authorization server',
    );
    expect(server.status).not.toBe('needs-auth');
    authority.intercept = undefined;
    expect(await echo(bay)).toBe(echoed);
  });

  it('such as 503 for the resource metadata is not taken for a move', async () => {
    const { bay, remote, authority } = await signedIn();
    authority.accessTokens.clear();
    remote.metadataStatus = 503;
    await expect(echo(bay)).rejects.toThrow(/try again later\. The server \S+ answered with status 503/);
    remote.metadataStatus = 200;
    expect(await echo(bay)).toBe(echoed);
  });

  it.each([200, 500])('such as invalid_grant with status %i asks for a sign-in', async (status) => {
    const { bay, authority } = await signedIn();
    authority.accessTokens.clear();
    answerAt(authority, '/token', json(status, { error: 'invalid_grant', error_description: null }));
    await expect(echo(bay)).rejects.toThrow('Your sign-in has expired');
  });
});
