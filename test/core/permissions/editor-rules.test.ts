import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { TestHost } from '../../support/host';
import { Project } from '../../support/project';
import { openOutside, writeOld } from './outside-editor';
import { decisionOn, entryFor, git, verdictOn } from './setting';

const settingsFile = '.vscode/settings.json';

/** With the project's server `srv` and the user's server `mine`, both listed. */
async function openListed(host: TestHost) {
  host.approveAll = true;
  host.project.servers({ srv: entryFor(host, 'srv') });
  host.claude.write('.claude.json', { mcpServers: { mine: entryFor(host, 'mine') } });
  const bay = await openOutside(host);
  await bay.toolbox.complete();
  return bay;
}

function openWith(settings: unknown) {
  const host = new TestHost();
  writeOld(host.project, settingsFile, settings);
  return openListed(host);
}

it.each([
  [
    'a BOM, CRLF and comments',
    '\uFEFF{\r\n  // Ours.\r\n  "patchbay.disallowedTools": ["mcp__srv__erase",],\r\n}',
  ],
  ['the nested spelling', { patchbay: { disallowedTools: ['mcp__srv__erase'] } }],
  ['both spellings', { patchbay: { disallowedTools: ['mcp__srv__erase'] }, 'patchbay.disallowedTools': [] }],
  ['a rule outside a list', { 'patchbay.disallowedTools': 'mcp__srv__erase' }],
  ["a server's name in the key", { 'patchbay.exposedTools.srv': ['tool'] }],
])('reads a file with %s', async (_name, settings) => {
  const bay = await openWith(settings);
  expect([verdictOn(bay, 'mcp__srv__erase'), verdictOn(bay, 'mcp__srv__tool')]).toEqual(['deny', 'ask']);
});

it("lets the repository's allow rules reach only its own servers", async () => {
  const bay = await openWith({ 'patchbay.allowedTools': ['mcp__srv', 'mcp__mine'] });
  expect([verdictOn(bay, 'mcp__srv__tool'), verdictOn(bay, 'mcp__mine__tool')]).toEqual(['allow', 'ask']);
});

it('takes no mode from the file', async () => {
  const bay = await openWith({ 'patchbay.permissionMode': 'dontAsk', 'patchbay.askTools': ['mcp__srv'] });
  expect(decisionOn(bay, 'mcp__srv__tool')).toMatchObject({ verdict: 'ask', cause: 'rule' });
});

it('adds up restrictions to the git root, with paths from there, and takes no grant from above', async () => {
  const host = new TestHost();
  const outer = host.project;
  writeOld(outer, settingsFile, { 'patchbay.disallowedTools': ['mcp__srv'] });
  host.project = new Project(outer.file('repository'));
  git(host, 'init');
  writeOld(host.project, settingsFile, {
    'patchbay.allowedTools': ['mcp__srv'],
    'patchbay.disallowedTools': ['mcp__srv__tool(path:secrets/**)'],
  });
  writeOld(host.project, `packages/${settingsFile}`, { 'patchbay.exposedTools': { srv: ['tool'] } });
  host.project = new Project(host.project.file('packages/app'));
  host.folders = [host.project.path];
  const bay = await openListed(host);
  expect(decisionOn(bay, 'mcp__srv__tool', { path: '../../secrets/k' }).verdict).toBe('deny');
  expect(decisionOn(bay, 'mcp__srv__tool', { path: 'secrets/k' }).cause).toBe('no-rule');
  expect(decisionOn(bay, 'mcp__srv__peek').cause).toBe('not-exposed');
});

it.each([
  ['cut off in our key', '{ "editor.tabSize": 2, "patchbay'],
  ['without quotes', '{ patchbay: { disallowedTools: [] } }'],
  ['in UTF-16', Buffer.from('{ "patchbay.askTools": [] }', 'utf16le').toString()],
])('asks about every call under a file that is %s', async (_name, text) => {
  expect(decisionOn(await openWith(text), 'mcp__mine__tool').cause).toBe('unreadable-rules');
});

it('keeps a deny while the file is cut at any point', async () => {
  const host = new TestHost();
  const whole = '{ "editor.tabSize": 2, "patchbay.disallowedTools": ["mcp__srv__erase"] }';
  const path = writeOld(host.project, settingsFile, whole);
  const bay = await openListed(host);
  await fc.assert(
    fc.asyncProperty(fc.nat(whole.length), async (length) => {
      writeFileSync(path, whole.slice(0, length));
      await bay.config.reload(path);
      expect(verdictOn(bay, 'mcp__srv__erase')).toBe('deny');
    }),
    { numRuns: 40 },
  );
});
