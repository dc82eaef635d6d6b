import { rmSync } from 'node:fs';
import { expect, it } from 'vitest';
import { callText, open, until } from '../../support/core';
import type { TestHost } from '../../support/host';
import { Project } from '../../support/project';
import { eventually } from '../connections/setting';
import { decisionOn, verdictOn } from '../permissions/setting';
import { hostWithServers, inWindow, windowOn } from './setting';

/** A user whose settings hold no rule, in a repository. Their server `mine` is listed. */
async function inRepository() {
  const host = hostWithServers();
  host.userSettings = {};
  host.project.write('.git/HEAD', '');
  await inWindow(host, (core) => callText(core, 'mcp__mine__a'));
  return host;
}

async function openListed(host: TestHost) {
  const core = await open(host);
  await core.servers.listUnlisted(() => true);
  return core;
}

async function keepRules(host: TestHost, permissions: object) {
  host.writeRules({ version: 1, permissions });
  await inWindow(host, () => undefined);
}

const both = { allow: ['mcp__mine__a'], deny: ['mcp__mine__b'] };
async function verdictsIn(host: TestHost) {
  const core = await openListed(host);
  return ['a', 'b'].map((name) => verdictOn(core, `mcp__mine__${name}`));
}

it('holds for every window and run on the same folder, and in no other project', async () => {
  const host = await inRepository();
  await keepRules(host, both);
  expect(await verdictsIn(windowOn(host, host.project.path))).toEqual(['allow', 'deny']);
  expect(await verdictsIn(windowOn(host, new Project().path))).toEqual(['ask', 'ask']);
});

it.each([
  ['the root', '', 'app'],
  ['a subfolder', 'app', ''],
])('restricts the whole project from %s, and allows only there', async (_name, from, to) => {
  const host = await inRepository();
  const windowAt = (way: string) => windowOn(host, new Project(host.project.file(way)).path);
  await keepRules(windowAt(from), both);
  expect(await verdictsIn(windowAt(to))).toEqual(['ask', 'deny']);
});

it('restricts each project of a multi-root workspace, until its folder is taken out', async () => {
  const host = await inRepository();
  const [first, second] = [host.project.path, new Project().path];
  const multiRoot = windowOn(host, first, second, new Project().path);
  await keepRules(multiRoot, both);
  expect(await verdictsIn(multiRoot)).toEqual(['allow', 'deny']);
  expect(await verdictsIn(windowOn(host, second))).toEqual(['ask', 'deny']);

  await inWindow(multiRoot, (core) => {
    multiRoot.folders = multiRoot.folders.filter((folder) => folder !== second);
    return core.config.reload();
  });
  expect(await verdictsIn(windowOn(host, second))).toEqual(['ask', 'ask']);
  expect(await verdictsIn(windowOn(host, first))).toEqual(['ask', 'deny']);
});

it('starts a relative path from the folder that the rule was written in', async () => {
  const host = await inRepository();
  const { project } = host;
  await keepRules(windowOn(host, new Project(project.file('app')).path), {
    deny: ['mcp__mine__a(path:secret/**)'],
  });
  const core = await openListed(host);
  const verdictAt = (way: string) => verdictOn(core, 'mcp__mine__a', { path: project.file(way) });
  expect([verdictAt('app/secret/key'), verdictAt('secret/key')]).toEqual(['deny', 'ask']);
});

it('reaches an open window when another writes its first rule', async () => {
  const host = await inRepository();
  const core = await openListed(host);
  const other = windowOn(host, new Project(host.project.file('app')).path);
  await open(other);
  const path = other.writeRules({ version: 1, permissions: both });
  await until(core, () => verdictOn(core, 'mcp__mine__b') === 'deny');
  expect(decisionOn(core, 'mcp__mine__b').reason).toContain(path);
});

it("asks about every call while the project's list of workspaces is damaged", async () => {
  const host = await inRepository();
  host.userSettings = { allowedTools: ['mcp__mine'] };
  const path = host.stateOf().write('workspaces.json', '{"version":1,"it');
  const { verdict, reason } = decisionOn(await openListed(host), 'mcp__mine__a');
  expect([verdict, reason]).toEqual(['ask', expect.stringContaining(path)]);
});

it('lists an open workspace again when the list is deleted', async () => {
  const host = await inRepository();
  host.writeRules({ permissions: { deny: ['mcp__mine__a'] } });
  await open(host);
  await eventually(() => host.stateOf().has('workspaces.json')).toBe(true);
  rmSync(host.stateOf().file('workspaces.json'));
  await eventually(() => host.stateOf().has('workspaces.json')).toBe(true);
});
