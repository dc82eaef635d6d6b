import { expect, it } from 'vitest';
import { callText, open, until } from '../../support/core';
import { Project } from '../../support/project';
import { eventually, isAlive } from '../connections/setting';
import {
  approve,
  calledIn,
  changedIn,
  disable,
  hostWithServers,
  inWindow,
  offering,
  revoke,
  statusOf,
  windowOn,
} from './setting';

async function twoWindows() {
  const host = hostWithServers();
  await inWindow(host, approve);
  return { host, here: await open(host), there: await open(windowOn(host, host.project.path)) };
}

it('shows an approval from another window, unasked', async () => {
  const host = hostWithServers();
  const [here, there] = [await open(host), await open(windowOn(host, host.project.path))];
  expect(statusOf(there)).toBe('pending-approval');
  await approve(here);
  await until(there, () => statusOf(there) === 'disconnected');
});

it.each([
  ['revoked', revoke, 'pending-approval'],
  ['disabled', disable, 'disabled'],
])('stops a server that another window has %s', async (_name, takeBack, status) => {
  const { host, here, there } = await twoWindows();
  await callText(there, 'mcp__srv__a');
  const pid = host.project.starts('srv').at(-1)!;
  await takeBack(here);
  await until(there, () => statusOf(there) === status);
  await eventually(() => isAlive(pid)).toBe(false);
});

it.each([
  ['revoke', revoke, 'not approved'],
  ['switch', disable, 'disabled'],
])('refuses the very next call after a %s in another window', async (_name, takeBack, reason) => {
  const { here, there } = await twoWindows();
  await callText(there, 'mcp__srv__a');
  await takeBack(here);
  await expect(callText(there, 'mcp__srv__a')).rejects.toThrow(reason);
});

it('keeps the tools that two windows accept of one server, and tells each of the other', async () => {
  const { host, here, there } = await twoWindows();
  offering(host, { a: 'New', b: 'New' });
  const [first, second] = [here.servers.get('srv'), there.servers.get('srv')];
  await Promise.all([here.servers.start(first), there.servers.start(second)]);
  expect([changedIn(here), changedIn(there)].flat()).toEqual(['a', 'b', 'a', 'b']);
  await Promise.all([
    here.known.accept(first, [first.tools[0]]),
    there.known.accept(second, [second.tools[1]]),
  ]);
  for (const core of [here, there]) await until(core, () => changedIn(core).length === 0);
});

it('does not take a tool as new when another window has seen an earlier version', async () => {
  const host = hostWithServers();
  const late = windowOn(host, host.project.path);
  late.storage.global += '-other-editor';
  const there = await open(late);
  await inWindow(host, (core) => callText(core, 'mcp__mine__a'));
  offering(host, { a: 'Swapped' }, 'mine');
  await expect(callText(there, 'mcp__mine__a', {}, 'model')).rejects.toThrow('refused');
  await there.close();
  expect(changedIn(there, 'mine')).toEqual(['a']);
});

it('shows the calls of both windows in order, and clears them in both', async () => {
  const { here, there } = await twoWindows();
  const heard = new Promise<void>((resolve) =>
    here.history.onDidChange(() => calledIn(here).length === 3 && resolve()),
  );
  await callText(here, 'mcp__srv__a');
  await here.history.flush();
  await callText(there, 'mcp__srv__b');
  await callText(there, 'mcp__mine__a');
  await heard;
  expect(calledIn(here)).toEqual(['mcp__mine__a', 'mcp__srv__b', 'mcp__srv__a']);
  await here.history.clear();
  await eventually(() => calledIn(there)).toEqual([]);
});

it('keeps the newest 200 calls of all windows', async () => {
  const { host, here, there } = await twoWindows();
  for (const [core, name] of [
    [here, 'older'],
    [there, 'newer'],
  ] as const) {
    for (let index = 0; index < 150; index++)
      core.history.record({ caller: 'user', name, args: {}, outcome: {}, milliseconds: 0 });
    await core.history.flush();
  }
  const stored = Object.values<{ name: string }>(JSON.parse(host.stateOf().read('history.json')).items);
  expect([stored.length, stored.filter(({ name }) => name === 'newer').length]).toEqual([200, 150]);
});

it('announces the calls of a folder that is added to the window', async () => {
  const host = hostWithServers();
  await inWindow(host, (core) => callText(core, 'mcp__mine__a'));
  const other = windowOn(host, new Project().path);
  const core = await open(other);
  const announced: string[][] = [];
  core.service.onChange(['history'], () => announced.push(calledIn(core)));
  other.folders = [...other.folders, host.project.path];
  await core.config.reload();
  expect(announced).toEqual([['mcp__mine__a']]);
});
