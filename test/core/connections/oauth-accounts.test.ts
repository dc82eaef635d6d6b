import { describe, expect, it } from 'vitest';
import { fingerprint } from '../../../src/core/json';
import { open } from '../../support/core';
import { TestBrowser } from '../../support/oauth-server';
import { Project } from '../../support/project';
import { startRemote, validTokens } from './oauth-setting';
import { trustingHost } from './setting';

const byUser = { caller: 'user', signal: new AbortController().signal } as const;

/** A project whose entries all have one URL. */
async function setUp(...names: string[]) {
  const remote = await startRemote();
  const { authority } = remote;
  const host = trustingHost();
  const entries = (...named: string[]) =>
    Object.fromEntries(named.map((name) => [name, { type: 'http', url: remote.url }]));
  host.project.servers(entries(...names));

  async function openWindow() {
    const bay = await open(host);
    const { servers } = bay.service;
    return {
      bay,
      async signIn(id: string, account: string) {
        await Promise.allSettled([servers.start(id, byUser)]);
        authority.account = account;
        await servers.signIn(id, new TestBrowser(), byUser);
      },
      /** The account that a call runs as. Undefined when the server needs a sign-in. */
      async accountOf(id: string) {
        await Promise.allSettled([servers.start(id, byUser)]);
        const { status, prefix } = servers.get(id);
        if (status === 'needs-auth') return undefined;
        await bay.gate.call({ name: `mcp__${prefix}__echo`, arguments: {}, caller: 'user' });
        return remote.callers.at(-1);
      },
      async write(inProject: string[], ofUser: string[] = []) {
        host.project.servers(entries(...inProject));
        host.claude.write('.claude.json', { mcpServers: entries(...ofUser) });
        await bay.config.reload();
      },
      findSignIn: async (id: string) => (await servers.findSignIn(id))!,
    };
  }

  /** Stores a sign-in as releases did that had one for each URL. */
  function storeCommonSignIn() {
    const permit = { clientId: 'old', scope: 'read', account: 'old' };
    authority.clients.set('old', {});
    authority.accessTokens.set('old-access', permit);
    authority.refreshTokens.set('old-refresh', permit);
    const issuer = authority.origin;
    const grant = {
      version: 1,
      client: { client_id: 'old', issuer },
      tokens: { access_token: 'old-access', refresh_token: 'old-refresh', token_type: 'Bearer', issuer },
      scope: 'read',
      redirectUrl: 'http://localhost:1/callback',
      revocation: { endpoint: `${issuer}/revoke`, authMethods: ['none'] },
    };
    host.stored.set(`oauth.v1.${fingerprint([remote.url, null, null])}`, JSON.stringify(grant));
  }

  function openOtherProject(...named: string[]) {
    const project = new Project();
    project.servers(entries(...named));
    host.folders = [project.path];
    return openWindow();
  }

  const first = await openWindow();
  return { ...first, host, authority, entries, openWindow, openOtherProject, storeCommonSignIn };
}

describe('two entries with one URL', () => {
  it('each have their own account, also after a renewal in a later window', async () => {
    const { authority, signIn, accountOf, openWindow } = await setUp('work', 'personal');
    await signIn('work', 'ann');
    expect(await accountOf('personal')).toBeUndefined();
    await signIn('personal', 'bob');
    expect([await accountOf('work'), await accountOf('personal')]).toEqual(['ann', 'bob']);
    authority.accessTokens.clear();
    const later = await openWindow();
    expect([await later.accountOf('work'), await later.accountOf('personal')]).toEqual(['ann', 'bob']);
  });

  it('sign out one by one', async () => {
    const { host, authority, signIn, accountOf, findSignIn } = await setUp('work', 'personal');
    await signIn('work', 'ann');
    await signIn('personal', 'bob');
    expect(await (await findSignIn('personal')).signOut(byUser)).toBe(true);
    expect([await accountOf('work'), await accountOf('personal')]).toEqual(['ann', undefined]);
    await (await findSignIn('work')).signOut(byUser);
    expect([validTokens(authority), host.stored.size]).toEqual([[], 0]);
  });

  it('stay apart when two projects give them one name', async () => {
    const { signIn, accountOf, openOtherProject, host } = await setUp('srv');
    await signIn('srv', 'ann');
    const other = await openOtherProject('srv');
    expect(await other.accountOf('srv')).toBeUndefined();
    await other.signIn('srv', 'bob');
    host.folders = [host.project.path];
    expect(await accountOf('srv')).toBe('ann');
  });
});

describe('a sign-in', () => {
  it('follows a rename, and its undoing', async () => {
    const { signIn, accountOf, write } = await setUp('work', 'personal');
    await signIn('work', 'ann');
    await write(['job', 'personal']);
    expect([await accountOf('personal'), await accountOf('job')]).toEqual([undefined, 'ann']);
    await write(['work', 'personal']);
    expect(await accountOf('work')).toBe('ann');
  });

  it('follows a rename while no window is open', async () => {
    const { host, bay, entries, signIn, openWindow } = await setUp('work');
    await signIn('work', 'ann');
    await bay.close();
    host.project.servers(entries('job'));
    expect(await (await openWindow()).accountOf('job')).toBe('ann');
  });

  it('follows a move to the User scope and back, which writes before it removes', async () => {
    const { signIn, accountOf, write } = await setUp('work');
    await signIn('work', 'ann');
    await write(['work'], ['work']);
    await write([], ['work']);
    expect(await accountOf('work')).toBe('ann');
    await write(['work'], ['work']);
    await accountOf('work');
    await write(['work']);
    expect(await accountOf('work')).toBe('ann');
  });

  it('of a User entry holds in every project', async () => {
    const { signIn, write, openOtherProject } = await setUp();
    await write([], ['work']);
    await signIn('work', 'ann');
    expect(await (await openOtherProject()).accountOf('work')).toBe('ann');
  });

  it('goes to no other entry when its own is removed, and is there when that comes back', async () => {
    const { signIn, accountOf, write } = await setUp('work', 'personal');
    await signIn('work', 'ann');
    await write(['personal']);
    expect(await accountOf('personal')).toBeUndefined();
    await write(['personal', 'new']);
    expect(await accountOf('new')).toBeUndefined();
    await write(['work']);
    expect(await accountOf('work')).toBe('ann');
  });

  it('goes to neither of two entries that could be its own renamed', async () => {
    const { signIn, accountOf, write } = await setUp('work', 'personal');
    await signIn('work', 'ann');
    await write(['a', 'b']);
    expect([await accountOf('a'), await accountOf('b')]).toEqual([undefined, undefined]);
  });

  it.each([[[]], [['work']]])(
    'can be ended after its entry is removed, with User entries %j',
    async (ofUser) => {
      const { host, authority, signIn, write, findSignIn } = await setUp();
      await write(['work'], ofUser);
      await signIn('work', 'ann');
      const found = await findSignIn('work');
      await write([], ofUser);
      expect(await found.signOut(byUser)).toBe(true);
      expect([validTokens(authority), host.stored.size]).toEqual([[], 0]);
    },
  );
});

describe('a sign-in from a release that had one for each URL', () => {
  it('works on for all entries that had it, in every project, and is renewed once', async () => {
    const { authority, accountOf, storeCommonSignIn, openOtherProject } = await setUp('work', 'personal');
    storeCommonSignIn();
    authority.accessTokens.clear();
    expect(await Promise.all([accountOf('work'), accountOf('personal')])).toEqual(['old', 'old']);
    expect(await (await openOtherProject('other')).accountOf('other')).toBe('old');
    expect(authority.grants).toEqual(['refresh_token']);
  });

  it('is not given to an entry that is added later', async () => {
    const { accountOf, write, storeCommonSignIn } = await setUp('work');
    storeCommonSignIn();
    await accountOf('work');
    await write(['work'], ['personal']);
    expect([await accountOf('work'), await accountOf('personal')]).toEqual(['old', undefined]);
  });

  it.each(['team', 'mine'])(
    'works on for %s in another project, after a User entry has used it',
    async (name) => {
      const { accountOf, write, storeCommonSignIn, openOtherProject } = await setUp();
      storeCommonSignIn();
      await write([], ['mine']);
      expect(await accountOf('mine')).toBe('old');
      const other = await openOtherProject(name);
      expect(await other.accountOf(name)).toBe('old');
    },
  );

  it('is not given to an entry that a project adds beside a User entry', async () => {
    const { signIn, accountOf, write, storeCommonSignIn } = await setUp();
    storeCommonSignIn();
    await write([], ['mine']);
    await accountOf('mine');
    await write(['team'], ['mine']);
    expect(await accountOf('team')).toBeUndefined();
    await signIn('team', 'bob');
    expect([await accountOf('mine'), await accountOf('team')]).toEqual(['old', 'bob']);
  });

  it('stays with one entry when the other signs in', async () => {
    const { signIn, accountOf, storeCommonSignIn } = await setUp('work', 'personal');
    storeCommonSignIn();
    await signIn('personal', 'bob');
    expect([await accountOf('work'), await accountOf('personal')]).toEqual(['old', 'bob']);
  });

  it('is revoked when the last of its entries signs out', async () => {
    const { host, authority, accountOf, findSignIn, storeCommonSignIn } = await setUp('work', 'personal');
    storeCommonSignIn();
    const personal = await findSignIn('personal');
    expect([personal.sharedWith, await personal.signOut(byUser)]).toEqual([['work'], false]);
    expect([await accountOf('work'), await accountOf('personal')]).toEqual(['old', undefined]);
    expect(await (await findSignIn('work')).signOut(byUser)).toBe(true);
    expect([validTokens(authority), host.stored.size]).toEqual([[], 0]);
  });

  it('is revoked with the sign-in that replaced it', async () => {
    const { host, authority, signIn, findSignIn, storeCommonSignIn } = await setUp('work');
    storeCommonSignIn();
    await signIn('work', 'ann');
    await (await findSignIn('work')).signOut(byUser);
    expect([validTokens(authority), host.stored.size]).toEqual([[], 0]);
  });
});
