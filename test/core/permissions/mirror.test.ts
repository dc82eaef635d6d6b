import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { listMirrors } from '../../../src/core/config/mirror/file';
import type { SettingsLevel } from '../../../src/core/config/settings';
import { unreadableRules } from '../../../src/core/permissions/rules';
import type { Patchbay } from '../../../src/core/service/patchbay';
import { locateState } from '../../../src/core/storage/location';
import { open } from '../../support/core';
import { TestHost } from '../../support/host';
import { Project } from '../../support/project';
import { openOutside, writeOld } from './outside-editor';

const poll = <T>(read: () => T) => expect.poll(read, { timeout: 20_000 });
const mirrorsOf = (host: TestHost) => listMirrors(locateState(host, []).folder);
const textsOf = ({ policy }: Patchbay) => [...new Set(policy.rules.map(({ text }) => text))].sort();
const denying = (...disallowedTools: string[]) => ({ disallowedTools });

/** The rules that a new run of the command line would hold to. */
async function rulesOutside(host: TestHost) {
  const bay = await openOutside(host);
  await bay.close();
  return textsOf(bay);
}

/** One profile of an editor. It keeps its settings in the editor's own file, unless it is `elsewhere`. */
function profileOf(host: TestHost, { editor = 'code', profile = 'default', elsewhere = false } = {}) {
  const folder = new Project(new Project(host.home).file(editor));
  const level: SettingsLevel = {
    ...{ label: 'user settings', path: folder.file('settings.json'), pointer: [], shared: false },
    ...{ profile, mayBeElsewhere: true, values: {} },
  };
  const workspace = () => ({ ...host.workspace(), settings: [structuredClone(level)] });
  const openWindow = () => open({ ...host, workspace });
  return {
    level,
    folder,
    openWindow,
    visit: async () => (await openWindow()).close(),
    set(values: SettingsLevel['values']) {
      level.values = values;
      if (!elsewhere) writeOld(folder, 'settings.json', { patchbay: values });
      return this;
    },
  };
}

it('copies the four settings and nothing else, in a file that only the user can read', async () => {
  const host = new TestHost();
  const rules = {
    allowedTools: ['mcp__a'],
    askTools: ['mcp__b'],
    disallowedTools: ['mcp__c'],
    exposedTools: { d: ['e'] },
  };
  const code = profileOf(host).set({ ...rules, permissionMode: 'bypassPermissions', servers: {} });
  await code.visit();
  expect(mirrorsOf(host).map((path) => JSON.parse(readFileSync(path, 'utf8')))).toEqual([
    { version: 1, label: 'user settings', path: code.level.path, rules },
  ]);
  if (process.platform !== 'win32') expect(statSync(mirrorsOf(host)[0]).mode & 0o077).toBe(0);
  expect(await rulesOutside(host)).toEqual(['mcp__a', 'mcp__b', 'mcp__c']);
});

it("never copies a repository's settings", async () => {
  const host = new TestHost();
  host.workspaceSettings = { allowedTools: ['mcp__a'] };
  await (await open(host)).close();
  expect(mirrorsOf(host)).toEqual([]);
});

it('holds the rules that each editor had when it was last open, in any order of visits', async () => {
  const visit = fc.tuple(fc.constantFrom('code', 'insiders'), fc.subarray(['mcp__a', 'mcp__b', 'mcp__c']));
  await fc.assert(
    fc.asyncProperty(fc.array(visit, { minLength: 1, maxLength: 4 }), async (visits) => {
      const host = new TestHost();
      for (const [editor, rules] of visits)
        await profileOf(host, { editor })
          .set(denying(...rules))
          .visit();
      expect(await rulesOutside(host)).toEqual([...new Set([...new Map(visits).values()].flat())].sort());
    }),
    { numRuns: 12 },
  );
});

it("keeps each profile's rules, and drops one that was removed while its window was closed", async () => {
  const host = new TestHost();
  const main = profileOf(host).set(denying('mcp__main'));
  const work = profileOf(host, { profile: 'work', elsewhere: true }).set(denying('mcp__work'));
  const play = profileOf(host, { profile: 'play', elsewhere: true }).set(denying('mcp__play'));
  for (const each of [main, work, play, main]) await each.visit();
  expect(await rulesOutside(host)).toEqual(['mcp__main', 'mcp__play', 'mcp__work']);

  // The editor hands over nothing for a file that it finds half written, so a short visit removes nothing.
  await work.set({}).visit();
  expect(await rulesOutside(host)).toEqual(['mcp__main', 'mcp__play', 'mcp__work']);
  await work.openWindow();
  await poll(() => rulesOutside(host)).toEqual(['mcp__main', 'mcp__play']);
});

it('tells a program that keeps running of a first rule, and of its removal', async () => {
  const host = new TestHost();
  const outside = await openOutside(host);
  const rulesNow = async () => {
    await outside.config.settle();
    return textsOf(outside);
  };
  const code = profileOf(host).set(denying('mcp__a'));
  const window = await code.openWindow();
  await poll(rulesNow).toEqual(['mcp__a']);
  code.set({});
  await window.config.reload();
  await poll(rulesNow).toEqual([]);
});

it('drops the last rule of a level that is listed only while it holds something', async () => {
  const host = new TestHost();
  const remote = profileOf(host);
  Object.assign(remote.level, { mayBeElsewhere: false, isOptional: true });
  await remote.set(denying('mcp__a')).visit();
  expect(await rulesOutside(host)).toEqual(['mcp__a']);
  const window = await remote.set({}).openWindow();
  await window.close();
  expect([await rulesOutside(host), window.config.current.workspace.settings]).toEqual([[], []]);
});

it.each(['', '{ "editor.tab', '{ "patchbay": { "disall'])(
  'keeps a deny when the settings turn into %j under an open window',
  async (text) => {
    const host = new TestHost();
    const code = profileOf(host).set(denying('mcp__a'));
    await code.visit();
    const window = await code.openWindow();
    code.folder.write('settings.json', text);
    code.level.values = {};
    await window.config.reload();
    await window.close();
    expect(await rulesOutside(host)).toEqual(['mcp__a']);
  },
);

it('keeps a deny when a window opens on settings that are cut off, and asks while they show ours', async () => {
  const host = new TestHost();
  const code = profileOf(host).set(denying('mcp__a'));
  const doubt = async () => unreadableRules((await openOutside(host)).config.current)?.reason;
  await code.visit();
  code.level.values = {};
  for (const text of ['{ "editor.tab', '{ "patchbay": { "disall']) {
    writeOld(code.folder, 'settings.json', text);
    await code.visit();
    expect(await rulesOutside(host)).toEqual(['mcp__a']);
  }
  expect(await doubt()).toContain(`The rules in ${code.level.path} cannot be read`);
  await code.set({}).visit();
  expect([await doubt(), await rulesOutside(host)]).toEqual([undefined, []]);
});

it.each<[string, (whole: string) => string]>([
  ['empty', () => ''],
  ['cut off', (whole) => whole.slice(0, 60)],
  ['without a list', (whole) => whole.replace('disallowedTools', 'other')],
  ['from a later release', (whole) => whole.replace('"version": 1', '"version": 2')],
])(
  'asks about every call under a mirror that is %s, until a window writes it again',
  async (_name, damage) => {
    const host = new TestHost();
    const code = profileOf(host).set(denying('mcp__a'));
    await code.visit();
    const [path] = mirrorsOf(host);
    writeOld(host.project, path, damage(readFileSync(path, 'utf8')));
    expect(unreadableRules((await openOutside(host)).config.current)?.reason).toContain(path);
    await code.visit();
    expect(await rulesOutside(host)).toEqual(['mcp__a']);
  },
);

it('reports a write that fails, and tries it again', async () => {
  const host = new TestHost();
  const code = profileOf(host).set(denying('mcp__a'));
  await code.visit();
  const folder = dirname(mirrorsOf(host)[0]);
  rmSync(folder, { recursive: true });
  writeFileSync(folder, '');
  await code.openWindow();
  await poll(() => host.warnings).toEqual([expect.stringContaining(`could not save ${folder}`)]);
  rmSync(folder);
  await poll(() => mirrorsOf(host)).toHaveLength(1);
});

it('makes no second mirror for a profile whose rules differ from the file only in their order', async () => {
  const host = new TestHost();
  const editor = profileOf(host).set(denying('mcp__a', 'mcp__b'));
  editor.level.values = denying('mcp__b', 'mcp__a');
  await editor.visit();
  expect(mirrorsOf(host)).toHaveLength(1);
});
