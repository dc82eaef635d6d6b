import { describe, expect, it, onTestFinished } from 'vitest';
import { callText, open } from '../../support/core';
import { AuthorizationServer } from '../../support/oauth-server';
import { echo, echoed, setUp, signedIn } from './oauth-setting';
import { failureOf, serve } from './setting';

describe('signing in', () => {
  it('waits for the user, then discovers, registers and proves its code', async () => {
    const { bay, server, remote, authority, signIn } = await setUp();
    expect(server.status).toBe('needs-auth');
    expect(authority.headersSeen).toEqual([]);

    await signIn();
    expect(await echo(bay)).toBe(echoed);
    expect(authority.visits).toMatchObject([
      { code_challenge_method: 'S256', scope: 'read', resource: remote.url },
    ]);
  });

  it('turns away an answer with another state, and still takes the right one', async () => {
    const { bay, authority, browser, signIn } = await setUp();
    const statuses: number[] = [];
    browser.open = async (page) => {
      const callback = new URL(page).searchParams.get('redirect_uri');
      for (const query of ['code=other&state=other', 'code=other'])
        statuses.push((await fetch(`${callback}?${query}`)).status);
      statuses.push((await fetch(page)).status);
    };
    await signIn();
    expect(statuses).toEqual([400, 400, 200]);
    expect(authority.grants).toEqual(['authorization_code']);
    expect(await echo(bay)).toBe(echoed);
  });

  it('returns through the forwarded address of a remote window', async () => {
    const { bay, authority, browser, signIn } = await setUp();
    let local = '';
    const tunnel = await serve(async (request, response) =>
      response.end(await (await fetch(new URL(request.url!, local))).text()),
    );
    browser.externalUrl = async (url) => ((local = url), `${tunnel.origin}/callback`);
    await signIn();
    expect(authority.visits[0].redirect_uri).toBe(`${tunnel.origin}/callback`);
    expect(await echo(bay)).toBe(echoed);
  });

  it('says so when the user refuses, and keeps nothing', async () => {
    const { host, authority, signIn } = await setUp();
    authority.userAgrees = false;
    await expect(signIn()).rejects.toThrow('The authorization server refused: access_denied.');
    expect(host.stored.size).toBe(0);
  });

  it('stops listening when it is cancelled', async () => {
    const { browser, signIn } = await setUp();
    const cancel = new AbortController();
    let callback = '';
    browser.open = async (page) => {
      callback = new URL(page).searchParams.get('redirect_uri')!;
      cancel.abort();
    };
    await expect(signIn(cancel.signal)).rejects.toThrow(/aborted/);
    await expect(fetch(callback)).rejects.toThrow('fetch failed');
  });

  it('asks for a client id where the server registers none', async () => {
    const { authority, signIn } = await setUp();
    authority.offers.registration = false;
    await expect(signIn()).rejects.toThrow(/does not register clients.*"oauth.clientId"/);
  });

  it("keeps the entry's headers from the authorization server", async () => {
    const { remote, authority } = await signedIn({ headers: { 'X-Team': 'blue' } });
    expect(remote.endpoint.requests.at(-1)?.headers['x-team']).toBe('blue');
    expect(authority.headersSeen.filter((headers) => 'x-team' in headers)).toEqual([]);
  });
});

describe('a pre-registered client', () => {
  it("uses the entry's id, port and scopes, and the secret that the user types once", async () => {
    const free = await serve(() => undefined);
    await free.close();
    const oauth = { clientId: 'ours', callbackPort: free.port, scopes: 'read write' };
    const { bay, authority, browser, signIn } = await setUp({ oauth });
    authority.clients.set('ours', {
      secret: 'first-secret',
      redirects: [`http://localhost:${free.port}/callback`],
    });
    browser.secrets = ['first-secret'];
    await signIn();
    await signIn();
    expect(await callText(bay, 'mcp__srv__write')).toBe('{}');
    expect([...authority.clients.keys()]).toEqual(['ours']);
  });

  it('asks for the secret again once the server has refused the stored one', async () => {
    const { bay, authority, browser, signIn } = await setUp({ oauth: { clientId: 'ours' } });
    authority.clients.set('ours', { secret: 'first-secret' });
    browser.secrets = ['first-secret', 'second-secret'];
    await signIn();
    authority.clients.set('ours', { secret: 'second-secret' });
    await expect(signIn()).rejects.toThrow('does not accept this client');
    await signIn();
    expect(await echo(bay)).toBe(echoed);
  });

  it('names a callback port that is taken', async () => {
    const { port } = await serve(() => undefined);
    const { signIn } = await setUp({ oauth: { callbackPort: port } });
    await expect(signIn()).rejects.toThrow(`Port ${port} is not free`);
  });

  it('takes the authorization server from authServerMetadataUrl', async () => {
    const named = await AuthorizationServer.start();
    onTestFinished(async () => void (await named.close()));
    const authServerMetadataUrl = `${named.origin}/.well-known/oauth-authorization-server`;
    const { authority, signIn } = await setUp({ oauth: { authServerMetadataUrl } });
    await signIn();
    expect([named.grants, authority.grants]).toEqual([['authorization_code'], []]);
  });
});

describe('a sign-in', () => {
  it('is refreshed once for calls that are refused together, however late the refusal comes', async () => {
    const { bay, remote, authority, browser } = await signedIn();
    const { endpoint } = remote;
    const guard = endpoint.intercept!;
    let arrived = 0;
    endpoint.intercept = async (...request) => {
      if (++arrived === 3) await Promise.race(calls);
      return guard(...request);
    };
    authority.accessTokens.clear();
    const calls = [echo(bay), echo(bay), echo(bay)];
    expect(await Promise.all(calls)).toEqual([echoed, echoed, echoed]);
    expect(authority.grants).toEqual(['authorization_code', 'refresh_token']);
    expect(endpoint.calls).toHaveLength(3);
    expect(browser.opened).toHaveLength(1);
  });

  it('is shared with another window, which does not spend the refresh token twice', async () => {
    const { host, bay, authority } = await signedIn();
    const other = await open(host);
    expect(await echo(other)).toBe(echoed);
    authority.accessTokens.clear();
    expect([await echo(bay), await echo(other)]).toEqual([echoed, echoed]);
    expect(authority.grants).toEqual(['authorization_code', 'refresh_token']);
  });

  it('steps up to a wider scope only when the user signs in again, and keeps the earlier one', async () => {
    const { bay, server, authority, signIn } = await signedIn();
    await expect(callText(bay, 'mcp__srv__write')).rejects.toThrow('It needs more access (write).');
    expect(server.status).toBe('needs-auth');
    expect(authority.visits).toHaveLength(1);
    await signIn();
    expect(authority.visits[1].scope).toBe('read write');
    expect(await callText(bay, 'mcp__srv__write')).toBe('{}');
  });

  it.each(['refreshTokens', 'clients'] as const)('recovers when the server forgets its %s', async (lost) => {
    const { bay, server, authority, signIn } = await signedIn();
    authority.accessTokens.clear();
    authority[lost].clear();
    await expect(echo(bay)).rejects.toThrow('Your sign-in has expired');
    expect(server.status).toBe('needs-auth');
    await signIn();
    expect(await echo(bay)).toBe(echoed);
  });

  it('follows an authorization server that moved, and sends it nothing of the old one', async () => {
    const { bay, remote, authority, signIn } = await signedIn();
    await authority.close();
    const moved = (remote.authority = await AuthorizationServer.start());
    await expect(echo(bay)).rejects.toThrow('Sign in again');
    await signIn();
    expect(moved.grants).toEqual(['authorization_code']);
    expect(await echo(bay)).toBe(echoed);
  });

  it('blames the authorization server when that is down, and keeps the tokens', async () => {
    const { host, bay, authority } = await signedIn();
    authority.accessTokens.clear();
    await authority.close();
    await expect(echo(bay)).rejects.toThrow(/sign-in could not be renewed.*authorization server/);
    expect([...host.stored.values()].join()).toContain([...authority.refreshTokens.keys()][0]);
  });

  it('goes to no other URL than the one it was made for', async () => {
    const { bay, project, remote } = await signedIn();
    await bay.servers.get('srv').connection.stop();
    project.servers({ srv: { type: 'http', url: `${remote.url}/other` } });
    await bay.config.reload();
    remote.endpoint.requests = [];
    expect((await failureOf({ bay })).message).toContain('It asks for a sign-in (401)');
    expect(remote.endpoint.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  });

  it('is masked wherever its tokens turn up', async () => {
    const { server, authority } = await signedIn();
    server.log.append(
      'server',
      [...authority.accessTokens.keys(), ...authority.refreshTokens.keys()].join(' '),
    );
    expect(server.log.text).toContain('[server] •••• ••••');
  });
});
