import { readdirSync, rmSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { fingerprint } from '../../../src/core/json';
import { open } from '../../support/core';
import type { TestHost } from '../../support/host';
import { Project } from '../../support/project';
import { verdictOn } from '../permissions/setting';
import {
  approve,
  calledIn,
  changedIn,
  enable,
  hostWithServers,
  inWindow,
  keyOf,
  offering,
  revoke,
  statusOf,
  windowOn,
  type Core,
} from './setting';

const storageOf = (host: TestHost) => new Project(host.storage.workspace);
const store = (host: TestHost, name: string, items: object) =>
  storageOf(host).write(`${name}.json`, { version: 1, items });
const mineKey = (host: TestHost) => JSON.stringify([host.claude.file('.claude.json'), '', 'mine']);
const sameFolder = (host: TestHost) => windowOn(host, host.project.path);
const recordOf = (description?: string) => ({ description, inputSchema: { type: 'object' } });
const listed = (core: Core) => core.servers.listUnlisted(() => true);

function approvalIn(host: TestHost, fields = {}) {
  const entry = { type: 'stdio', env: {}, ...offering(host), ...fields };
  return { [keyOf(host)]: { fingerprint: fingerprint(entry), entry } };
}

/** Leaves one of everything in the editor's storage, as an earlier release did. */
function withEarlierState(host = hostWithServers()) {
  store(host, 'approvals', approvalIn(host));
  store(host, 'switches', { [mineKey(host)]: false });
  store(host, 'known-tools', { [keyOf(host)]: { a: recordOf('As it was'), b: recordOf() } });
  store(host, 'history', {
    1: { id: '1', time: 1, caller: 'user', name: 'old', outcome: 'ok', milliseconds: 1 },
  });
  storageOf(host).write('rules.json', '// Mine.\n{ "permissions": { "deny": ["mcp__srv__b"] } }');
  return host;
}

async function summaryOf(core: Core) {
  await listed(core);
  return [
    statusOf(core),
    statusOf(core, 'mine'),
    changedIn(core),
    calledIn(core),
    verdictOn(core, 'mcp__srv__b'),
  ];
}
const whole = ['disconnected', 'disabled', ['a'], ['old'], 'deny'];

/** As after a crash between saving the shared state and marking the files as taken in. */
function loseMarkers(host: TestHost) {
  const markers = readdirSync(host.storage.workspace).filter((name) => name.endsWith('.migrated'));
  expect(markers).toHaveLength(5);
  for (const name of markers) rmSync(storageOf(host).file(name));
}

it('gives all of it to the other windows, and leaves the files for the earlier release', async () => {
  const host = withEarlierState();
  const before = storageOf(host).read('switches.json');
  await inWindow(host, () => undefined);
  const core = await open(sameFolder(host));
  expect(await summaryOf(core)).toEqual(whole);
  expect(host.project.read(core.config.current.workspaceRules!.source.path)).toContain('// Mine.');
  expect(storageOf(host).read('switches.json')).toBe(before);
});

it('takes it in whole from two windows at once', async () => {
  const host = withEarlierState();
  for (const core of await Promise.all([open(host), open(host)]))
    expect(await summaryOf(core)).toEqual(whole);
  expect((await open(host)).config.current.inheritedRules).toEqual([]);
});

it('takes it in once', async () => {
  const host = withEarlierState();
  await inWindow(host, (core) => Promise.all([enable(core, 'mine'), core.history.clear()]));
  host.writeRules({});
  expect(await summaryOf(await open(host))).toEqual(['disconnected', 'disconnected', ['a'], [], 'allow']);
});

it('brings back no approval or allow rule when it runs again after a crash', async () => {
  const host = withEarlierState();
  host.userSettings = {};
  storageOf(host).write('rules.json', { permissions: { allow: ['mcp__srv__b'] } });
  await inWindow(host, async (core) => {
    await listed(core);
    expect(verdictOn(core, 'mcp__srv__b')).toBe('allow');
    await revoke(core);
  });
  host.writeRules({});
  loseMarkers(host);
  const core = await open(host);
  expect([statusOf(core), verdictOn(core, 'mcp__srv__b'), calledIn(core)]).toEqual([
    'pending-approval',
    'ask',
    ['old'],
  ]);
});

it('holds while the shared state cannot be written, and is taken in at a later start', async () => {
  const host = withEarlierState();
  host.env.PATCHBAY_HOME = new Project(host.home).write('state', '');
  expect(await inWindow(host, summaryOf)).toEqual(whole);
  rmSync(host.env.PATCHBAY_HOME);
  await inWindow(host, () => undefined);
  expect(await inWindow(sameFolder(host), summaryOf)).toEqual(whole);
});

it('shows other processes no approval while a switch could not be saved', async () => {
  const host = withEarlierState();
  store(host, 'switches', { [keyOf(host)]: false });
  const obstacle = host.stateOf().write('switches.json', { version: 2 });
  await inWindow(host, () => undefined);
  rmSync(obstacle);
  expect(await inWindow(sameFolder(host), statusOf)).toBe('pending-approval');
  expect(await inWindow(host, statusOf)).toBe('disabled');
  expect(await inWindow(host, (core) => enable(core).then(() => statusOf(core)))).toBe('disconnected');
});

it('keeps the state of a folder that is out of the workspace at the upgrade', async () => {
  const host = withEarlierState();
  store(host, 'switches', { [keyOf(host)]: false });
  host.folders = [new Project().path];
  await inWindow(host, () => undefined);
  const core = await open(sameFolder(host));
  expect(statusOf(core)).toBe('disabled');
  await enable(core);
  expect(statusOf(core)).toBe('disconnected');
});

it('gives each project of a multi-root workspace its part', async () => {
  const host = withEarlierState();
  const second = new Project().path;
  host.folders = [second, host.project.path];
  await inWindow(host, () => undefined);
  expect(await inWindow(sameFolder(host), summaryOf)).toEqual(whole);
  expect(await inWindow(windowOn(host, second), (core) => statusOf(core, 'mine'))).toBe('disabled');
});

it("does not undo a revoke with another workspace's approval", async () => {
  const host = withEarlierState();
  await inWindow(host, revoke);
  expect(await inWindow(withEarlierState(sameFolder(host)), statusOf)).toBe('pending-approval');
});

describe.each(['first', 'last'])('where the stricter of two workspaces is opened %s', (order) => {
  async function afterBoth(strict: (host: TestHost) => unknown, loose: (host: TestHost) => unknown) {
    const host = hostWithServers();
    for (const prepare of order === 'first' ? [strict, loose] : [loose, strict]) {
      const window = sameFolder(host);
      prepare(window);
      await inWindow(window, () => undefined);
    }
    return open(host);
  }

  it('keeps a server off', async () => {
    const switched = (isOn: boolean) => (host: TestHost) =>
      store(host, 'switches', { [mineKey(host)]: isOn });
    expect(statusOf(await afterBoth(switched(false), switched(true)), 'mine')).toBe('disabled');
  });

  it('keeps a revoke, which the earlier release stored as a missing approval', async () => {
    const revoked = (host: TestHost) => {
      store(host, 'approvals', {});
      store(host, 'known-tools', { [keyOf(host)]: { a: recordOf() } });
    };
    const core = await afterBoth(revoked, (host) => store(host, 'approvals', approvalIn(host)));
    expect(statusOf(core)).toBe('pending-approval');
  });

  it('asks again about an entry that they approved in different forms', async () => {
    const approved = (fields: object) => (host: TestHost) =>
      store(host, 'approvals', approvalIn(host, fields));
    expect(statusOf(await afterBoth(approved({ cwd: 'x' }), approved({})))).toBe('pending-approval');
  });

  it('counts as changed only the tool that they accepted in different forms', async () => {
    const accepted = (a: object, b: object) => (host: TestHost) =>
      store(host, 'known-tools', { [mineKey(host)]: { a, b } });
    const core = await afterBoth(
      accepted(recordOf('As it was'), recordOf()),
      accepted(recordOf(), { ...recordOf(), annotations: {} }),
    );
    await listed(core);
    expect(changedIn(core, 'mine')).toEqual(['a']);
  });

  it('denies what one allows and the other denies', async () => {
    const ruled = (list: string) => (host: TestHost) =>
      storageOf(host).write('rules.json', { permissions: { [list]: ['mcp__mine__a'] } });
    const core = await afterBoth(ruled('deny'), ruled('allow'));
    await listed(core);
    expect(verdictOn(core, 'mcp__mine__a')).toBe('deny');
  });
});

const losses: Record<string, (storage: Project, name: string) => unknown> = {
  damaged: (storage, name) => storage.write(name, '{"version":1,"it'),
  'from a later release': (storage, name) => storage.write(name, { version: 2 }),
  unreadable: (storage, name) => new Project(storage.file(name)),
  'set aside as damaged': (storage, name) => storage.write(`${name}.damaged`, ''),
};

it.each(Object.entries(losses))('keeps the doubt about files that are %s', async (_name, lose) => {
  const host = hostWithServers();
  for (const name of ['switches.json', 'known-tools.json', 'approvals.json']) lose(storageOf(host), name);
  await inWindow(host, () => undefined);
  const core = await open(sameFolder(host));
  expect(core.servers.get('srv').block?.reason).toContain('stays off until you enable it');
  await enable(core);
  expect(statusOf(core)).toBe('pending-approval');
  await approve(core);
  expect([changedIn(core), statusOf(core, 'mine')]).toEqual([['a', 'b'], 'disabled']);
  await core.close();
  expect(await inWindow(host, statusOf)).toBe('disconnected');
});

it('keeps the doubt about one damaged item, and the choice that ended the doubt about another', async () => {
  const host = hostWithServers();
  host.approveAll = true;
  storageOf(host).write('switches.json.damaged', '');
  storageOf(host).write('switches.json', {
    version: 1,
    items: { [mineKey(host)]: 7 },
    cleared: [keyOf(host)],
  });
  const core = await open(host);
  expect([statusOf(core), statusOf(core, 'mine')]).toEqual(['disconnected', 'disabled']);
});

it.each(Object.entries(losses).slice(0, 3))(
  'asks about every call where the rules are %s',
  async (_name, lose) => {
    const host = hostWithServers();
    lose(storageOf(host), 'rules.json');
    const core = await open(host);
    await listed(core);
    expect(verdictOn(core, 'mcp__mine__a')).toBe('ask');
  },
);
