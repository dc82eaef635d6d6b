import { readdirSync, rmSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { onLogLine } from '../../../src/core/log';
import { StoredMap } from '../../../src/core/storage/stored-map';
import { callText, open } from '../../support/core';
import { Project } from '../../support/project';
import { eventually } from '../connections/setting';
import {
  approve,
  calledIn,
  disable,
  hostWithServers,
  inWindow,
  offering,
  revoke,
  statusOf,
  windowOn,
} from './setting';

/** A user whose state cannot be written, since a file is in the place of its folder. */
function obstructed() {
  const host = hostWithServers();
  const obstacle = (host.env.PATCHBAY_HOME = new Project(host.home).write('state', ''));
  return { host, clear: () => rmSync(obstacle) };
}

it('keeps a change that it cannot save, says so once, and saves it when it can', async () => {
  const { host, clear } = obstructed();
  const errors: string[] = [];
  const listener = onLogLine(({ level, text }) => level === 'error' && errors.push(text));
  onTestFinished(() => listener.dispose());
  const core = await open(host);
  await approve(core);
  await callText(core, 'mcp__srv__a');
  await core.history.flush();
  await disable(core, 'mine');
  expect([statusOf(core), statusOf(core, 'mine')]).toEqual(['connected', 'disabled']);
  expect(host.warnings).toEqual([expect.stringMatching(/could not save .*: ENOTDIR/)]);
  expect(errors.join()).toMatch(/approvals\.json was not saved.*switches\.json was not saved/);

  clear();
  const there = await open(windowOn(host, host.project.path));
  await eventually(() => [statusOf(there), statusOf(there, 'mine'), calledIn(there)]).toEqual([
    'disconnected',
    'disabled',
    ['mcp__srv__a'],
  ]);
  expect(host.warnings).toHaveLength(1);
});

it('tries once more as the window closes, and keeps what another wrote meanwhile', async () => {
  const { host, clear } = obstructed();
  host.retryDelay = 1_000_000;
  await inWindow(host, async (core) => {
    await disable(core);
    clear();
    await inWindow(windowOn(host, host.project.path), (there) => disable(there, 'mine'));
  });
  const core = await open(host);
  expect([statusOf(core), statusOf(core, 'mine')]).toEqual(['disabled', 'disabled']);
});

it('says why it leaves the file of a later release alone', async () => {
  const host = hostWithServers();
  host.stateOf().write('approvals.json', { version: 2 });
  await inWindow(host, approve);
  expect(host.warnings).toEqual([expect.stringContaining('written by a later release')]);
});

it("does not undo another window's revoke when it tries again", async () => {
  const host = hostWithServers();
  host.retryDelay = 1_000_000;
  await inWindow(host, approve);
  host.project.servers({ srv: { ...offering(host), env: { A: '1' } } });
  await inWindow(host, async (core) => {
    const saved = host.stateOf().read('approvals.json');
    const path = host.stateOf().write('approvals.json', { version: 2 });
    await approve(core);
    expect(core.servers.get('srv').block).toBeUndefined();
    host.stateOf().write(path, saved);
    await inWindow(windowOn(host, host.project.path), revoke);
  });
  expect(await inWindow(host, statusOf)).toBe('pending-approval');
});

it('keeps what another wrote while it stalled between reading and writing', async () => {
  const project = new Project();
  const map = new StoredMap(project.file('map.json'), { isItem: (value) => typeof value === 'number' });
  let stalls = 1;
  map.update('mine', () => {
    if (stalls-- > 0) project.write('map.json', { version: 1, items: { theirs: 1 } });
    return { kind: 'item', value: 2 };
  });
  await map.flush();
  expect(JSON.parse(project.read('map.json')).items).toEqual({ theirs: 1, mine: 2 });
  expect(readdirSync(project.path)).toEqual(['map.json']);
});
