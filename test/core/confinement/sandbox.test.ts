import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { doubtAboutSandbox } from '../../../src/core/confinement/confinement';
import { settingKeyOf } from '../../../src/core/confinement/settings';
import type { Core } from '../../../src/core/service/core';
import { open } from '../../support/core';
import { TestHost } from '../../support/host';
import { Project } from '../../support/project';
import { openOutside, writeOld } from '../permissions/outside-editor';
import { git } from '../permissions/setting';
import { approveAhead, approveAsEarlierRelease, dialogOf } from './setting';

const on = { sandboxEnabled: true };
const files = (filesystem: object) => ({ ...on, sandbox: { filesystem } });
const hosts = (network: object) => ({ ...on, sandbox: { network } });

/** The sandbox's keys in the entry of `srv`, in the repository's settings and in the user's. */
interface Levels {
  entry?: object;
  repository?: unknown;
  user?: unknown;
}

function arrange(host: TestHost, { entry, repository, user }: Levels) {
  host.project.servers({ srv: { command: 'never-started', ...entry } });
  host.workspaceSettings = repository === undefined ? {} : { sandbox: { srv: repository } };
  host.userSettings = user === undefined ? {} : { sandbox: { srv: user } };
  return host;
}

const sandboxIn = (bay: Core) => bay.servers.get('srv').confinement?.sandbox;
const sandboxWith = async (levels: Levels) => sandboxIn(await open(arrange(new TestHost(), levels)));

/** Approves the first state, and gives the status in each later one. Each is seen by a new window. */
async function statusesAfter(first: Levels, ...later: Levels[]) {
  const host = arrange(new TestHost(), first);
  await approveAhead(await open(host));
  const statuses = [];
  for (const levels of later) {
    const bay = await open(arrange(host, levels));
    statuses.push(bay.servers.get('srv').status);
    await bay.close();
  }
  return statuses;
}

describe('the sandbox of a server', () => {
  it.each<[Levels, boolean]>([
    [{}, false],
    [{ entry: on }, true],
    [{ repository: on }, true],
    [{ user: true }, true],
    [{ user: { network: { allowedDomains: ['a.test'] } } }, true],
    [{ entry: on, repository: false }, true],
    [{ entry: { sandboxEnabled: false }, repository: false, user: on }, true],
    [{ entry: on, repository: on, user: false }, false],
  ])('is on or off: %j', async (levels, isOn) => {
    expect((await sandboxWith(levels)) !== undefined).toBe(isOn);
  });

  it('has absolute paths, and the denials of every level', async () => {
    const host = arrange(new TestHost(), {
      entry: files({ allowWrite: ['${workspaceFolder}/out/**'], denyRead: ['a'] }),
      repository: files({ denyRead: [] }),
      user: files({ denyRead: ['~/b'], allowRead: ['.env'] }),
    });
    expect(sandboxIn(await open(host))).toMatchObject({
      allowWrite: [host.project.file('out')],
      allowRead: [host.project.file('.env')],
      denyRead: [host.project.file('a'), join(host.home, 'b')],
    });
  });

  it("takes no grant from a repository's settings, and no allowRead from its entry", async () => {
    const repository = {
      filesystem: { allowWrite: ['.'], allowRead: ['~'] },
      network: { allowedDomains: ['a.test'] },
    };
    const sandbox = await sandboxWith({ entry: files({ allowRead: ['~/.ssh'] }), repository });
    expect(sandbox).toMatchObject({ allowWrite: [], allowRead: [], allowedDomains: [] });
  });

  it.each([[['mine.test']], [[]]])(
    "does not let an entry add to the user's list %j",
    async (allowedDomains) => {
      const entry = hosts({ allowedDomains: ['theirs.test'] });
      expect((await sandboxWith({ entry, user: hosts({ allowedDomains }) }))?.allowedDomains).toEqual(
        allowedDomains,
      );
    },
  );

  it.each<[unknown, string]>([
    ['yes', 'is not an object'],
    [null, 'is not an object'],
    [{ sandboxEnabled: 'true' }, 'is not true or false'],
    [{ sandboxenabled: true }, '"sandboxenabled" is not a key'],
    [files({ denyRead: [1] }), '"denyRead" is not a list of strings'],
    [files({ denyRead: ['${UNSET}/a'] }), 'which is not set'],
    [hosts({ deniedDomains: ['https://a.test/'] }), 'is no host'],
  ])('is on, with a fault, for the setting %j', async (value, fault) => {
    expect((await sandboxWith({ user: value }))?.fault).toContain(fault);
    expect((await sandboxWith({ repository: value }))?.fault).toContain(fault);
  });
});

describe('the settings on disk', () => {
  async function openWithFile(content: unknown) {
    const host = arrange(new TestHost(), {});
    writeOld(host.project, '.vscode/settings.json', content);
    const bay = await openOutside(host);
    return { bay, doubt: doubtAboutSandbox(bay.config.current.definitions[0], bay.config.current) };
  }

  it.each([
    { 'patchbay.sandbox': { srv: on } },
    { patchbay: { sandbox: { srv: on } } },
    { 'patchbay.sandbox.srv': on },
    { 'patchbay.sandbox.srv.sandboxEnabled': true },
    { patchbay: { sandbox: { srv: on } }, 'patchbay.sandbox': { other: on } },
  ])('turn it on in the spelling %j', async (content) => {
    expect(sandboxIn((await openWithFile(content)).bay)).toMatchObject({ fault: undefined });
  });

  it('keep the denials of every spelling', async () => {
    const { bay } = await openWithFile({
      patchbay: { sandbox: { srv: hosts({ deniedDomains: ['b.test'] }) } },
      'patchbay.sandbox': { srv: hosts({ deniedDomains: ['a.test'] }) },
      'patchbay.sandbox.srv.sandbox.network.deniedDomains': ['c.test'],
      'patchbay.sandbox.srv.sandboxEnabled': false,
    });
    expect(sandboxIn(bay)?.deniedDomains).toEqual(['a.test', 'b.test', 'c.test']);
  });

  it.each([
    '{ "patchbay.sandbox": { "srv": { "sandboxEn',
    '{ "patchbay.sandbox.srv": tru',
    '{ "patchbay": { "sandbox": { "srv": true } ',
  ])('raise a doubt where they are cut off: %s', async (content) => {
    expect((await openWithFile(content)).doubt).toContain('may put it in a sandbox');
  });

  it.each(['{ "editor.tabSize": ', '{ "patchbay.askTools": ['])(
    'raise none without the key: %s',
    async (content) => {
      expect((await openWithFile(content)).doubt).toBeUndefined();
    },
  );

  it.each([
    [{ sandbox: { srv: on } }, true],
    [{ askTools: ['mcp__srv'] }, false],
  ])(
    'raise a doubt in a state folder that is ignored only if it has a sandbox: %j',
    async (settings, isDoubted) => {
      const host = arrange(new TestHost(), {});
      const parent = new Project();
      host.env.PATCHBAY_HOME = parent.file('state');
      host.userSettings = settings;
      await (await open(host)).close();
      Object.assign(host, { project: parent, folders: [parent.path] });
      const { current } = (await openOutside(arrange(host, {}))).config;
      expect(doubtAboutSandbox(current.definitions[0], current) !== undefined).toBe(isDoubted);
    },
  );

  it("bring the user's sandbox to the command line", async () => {
    const host = arrange(new TestHost(), { user: hosts({ allowedDomains: ['a.test'] }) });
    await (await open(host)).close();
    expect(sandboxIn(await openOutside(host))?.allowedDomains).toEqual(['a.test']);
  });
});

it('keeps a key with a project to that project, its subfolders and its worktrees', async () => {
  const host = arrange(new TestHost(), { entry: on });
  const main = host.project;
  git(host, 'init');
  git(host, '-c', 'user.name=a', '-c', 'user.email=a@a.test', 'commit', '--allow-empty', '-m', 'a');
  git(host, 'worktree', 'add', join(host.home, 'worktree'));
  mkdirSync(main.file('app'));
  const key = settingKeyOf((await open(host)).config.current.definitions[0], host.home);

  const domainsIn = async (project: Project) => {
    Object.assign(host, { project, folders: [project.path] });
    arrange(host, { entry: on }).userSettings = { sandbox: { [key]: hosts({ allowedDomains: ['a.test'] }) } };
    return sandboxIn(await open(host))?.allowedDomains;
  };
  for (const folder of [main.path, main.file('app'), join(host.home, 'worktree')])
    expect(await domainsIn(new Project(folder))).toEqual(['a.test']);
  for (const other of [new Project(), new Project(`${main.path}-2`)])
    expect(await domainsIn(other)).toEqual([]);
});

describe('an approval', () => {
  const [valid, pending] = ['disconnected', 'pending-approval'];
  const writes = (...allowWrite: string[]) => ({ entry: files({ allowWrite }) });
  const reaches = (...allowedDomains: string[]) => ({ entry: hosts({ allowedDomains }) });

  it.each([{}, { entry: on }, writes('out')])('of an earlier release stays valid: %j', async (levels) => {
    const host = arrange(new TestHost(), levels);
    await approveAsEarlierRelease(host);
    expect((await open(host)).servers.get('srv').status).toBe(valid);
  });

  const pairs: [string, Levels, Levels][] = [
    ["the entry's switch", {}, { entry: on }],
    ["the settings' switch", {}, { repository: on }],
    ['another folder', writes('a', 'b'), writes('a')],
    ['a wider folder', writes('a'), writes('a/b')],
    ['another host', reaches('a.test', 'b.test'), reaches('a.test')],
    ['a pattern of hosts', reaches('*.a.test'), reaches('api.a.test')],
    ['all ports', reaches('localhost'), reaches('localhost:3000')],
    ['a denied read', { entry: on }, { entry: files({ denyRead: ['a'] }) }],
    ['a denied write', { entry: files({ denyWrite: ['a/b'] }) }, { entry: files({ denyWrite: ['a'] }) }],
    [
      'a denied host',
      { entry: hosts({ deniedDomains: ['a.test'] }) },
      { entry: hosts({ deniedDomains: ['*'] }) },
    ],
    ["the settings' denial", { repository: on }, { repository: files({ denyRead: ['a'] }) }],
    ["a grant in the user's sandbox", { ...writes('a'), user: on }, { user: on }],
    [
      "a grant in a sandbox that is only the user's",
      { entry: { sandbox: { filesystem: { allowWrite: ['a'] } } }, user: on },
      { user: on },
    ],
  ];

  it.each(pairs)('ends where the repository loosens %s', async (_, loose, tight) => {
    expect(await statusesAfter(tight, loose, tight)).toEqual([pending, valid]);
  });

  it.each(pairs)('outlasts a tightening of %s, but not the way back', async (_, loose, tight) => {
    expect(await statusesAfter(loose, tight, loose)).toEqual([valid, pending]);
  });

  it("outlasts the user's own changes", async () => {
    const changes = [hosts({ allowedDomains: ['a.test'] }), files({ allowWrite: ['.'] }), false, undefined];
    const statuses = await statusesAfter({ entry: on }, ...changes.map((user) => ({ entry: on, user })));
    expect(new Set(statuses)).toEqual(new Set([valid]));
  });

  it('stores its reach in a form that later releases must read', async () => {
    const host = arrange(new TestHost(), {
      entry: { args: ['~'], ...hosts({ allowedDomains: ['a.test'] }) },
    });
    const bay = await open(host);
    await approveAhead(bay);
    const lists = { allowWrite: [], allowRead: [], denyRead: [], denyWrite: [], deniedDomains: [] };
    expect(bay.approvals.earlier(bay.config.current.definitions[0])?.reach).toEqual({
      outsideRoots: [host.home],
      sandbox: { isOn: true, allowedDomains: ['a.test'], ...lists },
    });
  });

  it('shows what was loosened', async () => {
    const host = arrange(new TestHost(), { entry: files({ denyRead: ['a'] }) });
    await approveAhead(await open(host));
    const dialog = dialogOf(await open(arrange(host, reaches('a.test'))));
    expect(dialog).toContain('+ May reach: a.test');
    expect(dialog).toContain(`− Cannot read: ${host.project.file('a')}`);
  });

  it('shows the grants of a sandbox that is off, since it covers them', async () => {
    const entry = { sandboxEnabled: false, sandbox: { network: { allowedDomains: ['a.test'] } } };
    const dialog = dialogOf(await open(arrange(new TestHost(), { entry })));
    expect(dialog).toContain('May reach, once it is in a sandbox: a.test');
  });
});
