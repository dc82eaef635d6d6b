import { symlinkSync } from 'node:fs';
import { expect, it } from 'vitest';
import { callText, open } from '../../support/core';
import type { TestHost } from '../../support/host';
import { Project } from '../../support/project';
import { git } from '../permissions/setting';
import {
  approve,
  calledIn,
  disable,
  hostWithServers,
  inWindow,
  offering,
  statusOf,
  windowOn,
} from './setting';

const statusOn = (host: TestHost, folder: string, id: string) =>
  inWindow(windowOn(host, folder), (core) => statusOf(core, id));

function secondProject(host: TestHost) {
  const project = new Project();
  project.servers({ other: offering(host, {}, 'other') });
  return project;
}

it("keeps one project's state from another", async () => {
  const host = hostWithServers();
  await inWindow(host, (core) => disable(core, 'mine'));
  expect(await statusOn(host, new Project().path, 'mine')).toBe('disconnected');
});

it("gives each project of a multi-root window its own servers' state, and all of them the user's", async () => {
  const host = hostWithServers();
  const [first, second] = [host.project.path, secondProject(host).path];
  await inWindow(windowOn(host, first, second), async (core) => {
    await Promise.all([approve(core), approve(core, 'other')]);
    for (const name of ['mcp__srv__a', 'mcp__other__a', 'mcp__mine__a']) await callText(core, name);
    expect(calledIn(core)).toHaveLength(3);
    await disable(core, 'mine');
  });
  for (const [folder, id] of [
    [first, 'srv'],
    [second, 'other'],
  ])
    await inWindow(windowOn(host, folder), (core) => {
      expect([statusOf(core, id), statusOf(core, 'mine')]).toEqual(['disconnected', 'disabled']);
      expect(calledIn(core)).toEqual(['mcp__mine__a', `mcp__${id}__a`]);
    });
});

it('reads the state of a folder that is added to the window, and goes by the stricter project', async () => {
  const host = hostWithServers();
  const second = secondProject(host).path;
  await inWindow(windowOn(host, second), (core) =>
    Promise.all([approve(core, 'other'), disable(core, 'mine')]),
  );
  const core = await open(host);
  expect(statusOf(core, 'mine')).toBe('disconnected');
  host.folders = [...host.folders, second];
  await core.config.reload();
  expect([statusOf(core, 'other'), statusOf(core, 'mine')]).toEqual(['disconnected', 'disabled']);
});

it('shares the switches of User and Local servers with subfolders and worktrees, and no approval', async () => {
  const host = hostWithServers();
  const { project } = host;
  const projects = { [project.path.replaceAll('\\', '/')]: { mcpServers: { local: offering(host) } } };
  host.claude.write('.claude.json', { mcpServers: { mine: offering(host) }, projects });
  const [subfolder, worktree] = [new Project(project.file('app')).path, new Project().file('tree')];
  git(host, 'init');
  git(host, 'add', '.mcp.json');
  git(host, '-c', 'user.name=a', '-c', 'user.email=a@a.test', 'commit', '-m', 'a');
  git(host, 'worktree', 'add', worktree);

  await inWindow(windowOn(host, subfolder), (core) =>
    Promise.all([disable(core, 'mine'), disable(core, 'local')]),
  );
  await inWindow(host, approve);
  for (const folder of [project.path, worktree])
    for (const id of ['mine', 'local']) expect(await statusOn(host, folder, id)).toBe('disabled');
  expect(await statusOn(host, worktree, 'srv')).toBe('pending-approval');
});

it('knows a folder that was opened through a link', async () => {
  const host = hostWithServers();
  const link = new Project().file('link');
  symlinkSync(host.project.path, link, 'junction');
  await inWindow(windowOn(host, link), approve);
  expect(await inWindow(host, statusOf)).toBe('disconnected');
});

it.skipIf(process.platform === 'win32')(
  'lends no approval to a file that links to an approved one',
  async () => {
    const host = hostWithServers();
    await inWindow(host, approve);
    const other = new Project();
    symlinkSync(host.project.file('.mcp.json'), other.file('.mcp.json'));
    const core = await open(windowOn(host, host.project.path, other.path));
    const statuses = core.servers.all.filter(({ name }) => name === 'srv').map(({ status }) => status);
    expect(statuses).toEqual(['disconnected', 'pending-approval']);
  },
);

it("keeps the state of a window without a folder as the home folder's", async () => {
  const host = hostWithServers();
  await inWindow(windowOn(host), (core) => disable(core, 'mine'));
  expect(await statusOn(host, host.home, 'mine')).toBe('disabled');
  expect(await statusOn(host, host.project.path, 'mine')).toBe('disconnected');
});

it('keeps the switch of an in-process server', async () => {
  const host = hostWithServers();
  const definition = { name: 'here', tools: { a: { handler: () => 'a' } } };
  await inWindow(host, (core) => (core.servers.register(definition), disable(core, 'here')));
  const core = await open(windowOn(host, host.project.path));
  core.servers.register(definition);
  expect(statusOf(core, 'here')).toBe('disabled');
});
