import { setImmediate } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { callText, open } from '../../support/core';
import { echo, echoed, setUp, signedIn, validTokens } from './oauth-setting';
import { failureOf, serve } from './setting';

describe('signing out', () => {
  it('revokes both tokens and forgets them', async () => {
    const { host, bay, authority, authorization } = await signedIn();
    const tokens = [...authority.accessTokens.keys(), ...authority.refreshTokens.keys()];
    expect(await authorization.signOut()).toBe(true);
    expect(authority.revoked.toSorted()).toEqual(tokens);
    expect(host.stored.size).toBe(0);
    await expect(echo(bay)).rejects.toThrow('It asks for a sign-in');
  });

  it('revokes the tokens from before the scope was widened, and no sooner', async () => {
    const { host, bay, authority, authorization, signIn } = await signedIn();
    await expect(callText(bay, 'mcp__srv__write')).rejects.toThrow('more access');
    await signIn();
    expect([validTokens(authority).length, authority.revoked]).toEqual([4, []]);
    const later = await open(host);
    expect(await (await later.service.servers.findSignIn('srv'))!.signOut({ caller: 'user' })).toBe(true);
    expect([validTokens(authority), host.stored.size]).toEqual([[], 0]);
    expect(await authorization.load()).toBeUndefined();
  });

  it('revokes a token that a renewal replaced', async () => {
    const { bay, remote, authority, authorization } = await signedIn();
    const guard = remote.endpoint.intercept;
    remote.endpoint.intercept = (_request, response) => {
      remote.endpoint.intercept = guard;
      return !!response.writeHead(401).end();
    };
    await echo(bay);
    expect(authority.accessTokens.size).toBe(2);
    expect(await authorization.signOut()).toBe(true);
    expect(validTokens(authority)).toEqual([]);
  });

  it("revokes the tokens from before a client's secret changed", async () => {
    const { authority, authorization, browser, signIn } = await setUp({ oauth: { clientId: 'ours' } });
    browser.secrets = ['first-secret', 'second-secret'];
    authority.clients.set('ours', { secret: 'first-secret' });
    await signIn();
    authority.clients.set('ours', { secret: 'second-secret' });
    await expect(signIn()).rejects.toThrow('does not accept this client');
    await signIn();
    expect(await authorization.signOut()).toBe(true);
    expect(validTokens(authority)).toEqual([]);
  });

  it('revokes at a server that has only OpenID metadata', async () => {
    const { authority, authorization, signIn } = await setUp();
    authority.metadataPath = '/.well-known/openid-configuration';
    await signIn();
    expect(await authorization.signOut()).toBe(true);
    expect(validTokens(authority)).toEqual([]);
  });

  it('does not claim success when an earlier token stays valid', async () => {
    const { authority, authorization, signIn } = await signedIn();
    const [first] = validTokens(authority);
    await signIn();
    authority.intercept = (_path, { token }, response) => token === first && !!response.writeHead(503).end();
    expect(await authorization.signOut()).toBe(false);
    expect(validTokens(authority)).toEqual([first]);
  });

  it('revokes tokens that are being issued at that moment', async () => {
    const { host, authority, authorization, signIn } = await setUp();
    let signedOut: Promise<boolean> | undefined;
    authority.intercept = (path) => void (path === '/token' && (signedOut = authorization.signOut()));
    await signIn();
    expect(await signedOut).toBe(true);
    expect([authority.revoked.length, validTokens(authority), host.stored.size]).toEqual([2, [], 0]);
  });

  it('is not undone by a renewal in another window', async () => {
    const { host, bay, authority } = await signedIn();
    const elsewhere = await (await open(host)).service.servers.findSignIn('srv');
    authority.intercept = async (path) => {
      if (path !== '/token') return;
      // The server has taken the refresh token by the time the other window revokes it.
      const taken = new Map(authority.refreshTokens);
      await elsewhere!.signOut({ caller: 'user' });
      authority.refreshTokens = taken;
    };
    authority.accessTokens.clear();
    await expect(echo(bay)).rejects.toThrow('It asks for a sign-in');
    expect([authority.grants.at(-1), validTokens(authority), host.stored.size]).toEqual([
      'refresh_token',
      [],
      0,
    ]);
  });

  it('forgets them also where they cannot be revoked, and says which', async () => {
    const { host, authority, authorization, signIn } = await setUp();
    authority.offers.revocation = false;
    await signIn();
    expect(await authorization.signOut()).toBe(false);
    expect([host.stored.size, authorization.isSignedIn]).toEqual([0, false]);
  });
});

describe('a second click on Sign In', () => {
  it('joins the first, so that one sign-out leaves no token', async () => {
    const { authority, authorization, browser, signIn } = await setUp();
    await Promise.all([signIn(), signIn()]);
    expect([browser.opened.length, authority.grants]).toEqual([1, ['authorization_code']]);
    await authorization.signOut();
    expect(validTokens(authority)).toEqual([]);
  });

  it('opens the page again, and goes on when the first is cancelled', async () => {
    const { bay, browser, signIn } = await setUp();
    const cancel = new AbortController();
    const opened = new Promise<string>((resolve) => (browser.open = async (page) => resolve(page)));
    const first = signIn(cancel.signal);
    const page = await opened;
    await setImmediate();
    browser.open = async (again) => {
      expect(again).toBe(page);
      cancel.abort();
      await expect(first).rejects.toThrow(/aborted/);
      await fetch(again);
    };
    await signIn();
    expect(await echo(bay)).toBe(echoed);
  });

  it('starts afresh on the same port right after a cancel', async () => {
    const free = await serve(() => undefined);
    await free.close();
    const { bay, browser, signIn } = await setUp({ oauth: { callbackPort: free.port } });
    const cancel = new AbortController();
    const { open: follow } = browser;
    const opened = new Promise<void>((resolve) => (browser.open = async () => resolve()));
    const first = signIn(cancel.signal);
    await opened;
    browser.open = follow;
    cancel.abort();
    await Promise.all([expect(first).rejects.toThrow(/aborted/), signIn()]);
    expect(await echo(bay)).toBe(echoed);
  });

  it('in another window leaves no token either', async () => {
    const { host, authority, authorization, browser, signIn } = await setUp();
    const other = await open(host);
    await failureOf({ bay: other });
    const origin = { caller: 'user', signal: new AbortController().signal } as const;
    const { open: follow } = browser;
    browser.open = async (page) => {
      browser.open = follow;
      await other.service.servers.signIn('srv', browser, origin);
      await follow(page);
    };
    await signIn();
    expect(validTokens(authority)).toHaveLength(4);
    await authorization.signOut();
    expect(validTokens(authority)).toEqual([]);
  });
});
