import { rmSync, utimesSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Core } from '../../../src/core/service/core';
import { callText, open, until } from '../../support/core';
import { TestHost } from '../../support/host';
import { Project } from '../../support/project';
import { keepRewriting } from '../../support/rewriter';
import { entryFor, openRuled, verdictOn } from './setting';

const denial = { permissions: { deny: ['mcp__mine__erase'] } };
const callErase = (bay: Core) => callText(bay, 'mcp__mine__erase', {}, 'model');

/** A user who allows their server `mine`, and whose own file of servers is none of those under test. */
function allowingHost() {
  const host = new TestHost();
  const file = new Project(host.home).write('mine.json', { mcpServers: { mine: entryFor(host, 'mine') } });
  host.userSettings = { allowedTools: ['mcp__mine'], configFiles: [file] };
  return host;
}

/** Each writes a file that keeps `mcp__mine__erase` from running, and gives its path. */
const restrictions: Record<string, (host: TestHost) => string> = {
  "the project's settings": ({ project }) => project.write('.claude/settings.json', denial),
  'the local settings': ({ project }) =>
    project.write('.claude/settings.local.json', `\uFEFF// Mine.\n${JSON.stringify(denial)}`),
  "the user's settings": ({ claude }) => claude.write('settings.json', denial),
  "the workspace's private rules": (host) => host.writeRules({ version: 1, ...denial }),
  'a switch in .claude.json': ({ claude, project }) =>
    claude.write('.claude.json', {
      projects: { [project.path.replaceAll('\\', '/')]: { disabledMcpServers: ['mine'] } },
    }),
  'a disabled entry in .mcp.json'(host) {
    host.claude.write('.claude.json', { mcpServers: { mine: entryFor(host, 'mine') } });
    delete host.userSettings.configFiles;
    return host.project.servers({ mine: { ...entryFor(host, 'mine'), disabled: true } });
  },
};

describe.each(Object.entries(restrictions))('%s', (_name, restrict) => {
  it('holds while the file is cut at any point, or missing', async () => {
    const host = allowingHost();
    const path = restrict(host);
    const whole = Buffer.from(host.project.read(path));
    const bay = await open(host);
    await bay.toolbox.complete();
    await fc.assert(
      fc.asyncProperty(fc.integer({ min: -1, max: whole.length }), async (length) => {
        if (length < 0) rmSync(path);
        else writeFileSync(path, whole.subarray(0, length));
        await bay.config.reload(path);
        await expect(callErase(bay)).rejects.toThrow(/is denied|disabled/);
        writeFileSync(path, whole);
        await bay.config.reload(path);
      }),
      { numRuns: 30, examples: [[-1], [0], [3], [8]] },
    );
    expect(host.project.calls('mine')).toEqual([]);
  });

  it.each(['empty', 'missing', 'truncated'])('holds for the first call when it starts %s', async (state) => {
    const host = allowingHost();
    const path = restrict(host);
    const whole = host.project.read(path);
    if (state === 'missing') rmSync(path);
    else writeFileSync(path, state === 'empty' ? '' : whole.slice(0, 20));
    const bay = await open(host);
    const call = callErase(bay);
    writeFileSync(path, whole);
    await expect(call).rejects.toThrow(/is denied|disabled/);
  });
});

it.each(['emptied', 'deleted'])('drops the rules of a file that stays %s', async (state) => {
  const host = allowingHost();
  const path = host.project.write('.claude/settings.json', denial);
  const bay = await open(host);
  await callText(bay, 'mcp__mine__tool');
  if (state === 'deleted') rmSync(path);
  else writeFileSync(path, '');
  await bay.config.reload(path);
  await until(bay, () => verdictOn(bay, 'mcp__mine__erase') === 'allow');
  expect([await callErase(bay), bay.config.current.faults]).toEqual(['{}', []]);
});

it('takes a file that has long been empty as having no rules', async () => {
  const host = allowingHost();
  utimesSync(host.project.write('.claude/settings.json', ''), 1, 1);
  expect((await open(host)).config.current.faults).toEqual([]);
});

it.each(['.claude/settings.json', '.claude.json'])('asks when a new %s does not parse', async (name) => {
  const host = allowingHost();
  const bay = await open(host);
  await callErase(bay);
  (name === '.claude.json' ? host.claude : host.project).write(name, '{ "permissions": { "de');
  await bay.config.reload();
  expect(verdictOn(bay, 'mcp__mine__erase')).toBe('ask');
});

it('leaves a server running while its file is empty for a moment', async () => {
  const { bay, project } = await openRuled();
  await callText(bay, 'mcp__srv__tool');
  const [whole, starts] = [project.read('.mcp.json'), project.starts('srv')];
  for (const text of ['', whole]) await bay.config.reload(project.write('.mcp.json', text));
  await callText(bay, 'mcp__srv__tool');
  expect(project.starts('srv')).toEqual(starts);
});

describe("the editor's settings", () => {
  it.each([
    ['disallowedTools', ['mcp__mine__erase'], 'deny'],
    ['askTools', ['mcp__mine__erase'], 'ask'],
    ['exposedTools', { mine: ['tool'] }, 'deny'],
    ['permissionMode', 'dontAsk', 'deny'],
  ])(
    'keep %s while the editor hands over a half-written file, and not once it is removed',
    async (name, value, verdict) => {
      const host = new TestHost();
      host.userSettings = { permissionMode: 'bypassPermissions' };
      const save = (text: string, handed: Record<string, unknown>) => {
        host.project.write('.vscode/settings.json', text);
        host.workspaceSettings = handed;
      };
      const whole = JSON.stringify({ 'editor.tabSize': 2, [`patchbay.${name}`]: value });
      save(whole, { [name]: value });
      const { bay } = await openRuled(host);
      const verdicts = [];
      // The editor may still hand over nothing when the file is whole again.
      for (const text of ['', whole.slice(0, 22), whole, '{}']) {
        save(text, {});
        await bay.config.reload();
        verdicts.push(verdictOn(bay, 'mcp__mine__erase'));
      }
      expect(verdicts).toEqual([verdict, verdict, verdict, 'allow']);
    },
  );

  it('keep a rule for a moment where their file is on another machine', async () => {
    const host = allowingHost();
    const workspace = host.workspace.bind(host);
    host.workspace = () => ({
      ...workspace(),
      settings: workspace().settings.map((level) => ({ ...level, mayBeElsewhere: true })),
    });
    host.workspaceSettings = { disallowedTools: ['mcp__mine__erase'] };
    const bay = await open(host);
    await callText(bay, 'mcp__mine__tool');
    host.workspaceSettings = {};
    await bay.config.reload();
    expect(verdictOn(bay, 'mcp__mine__erase')).toBe('deny');
    await until(bay, () => verdictOn(bay, 'mcp__mine__erase') === 'allow');
  });

  it("ask nothing for a mistake in a file that has none of Patchbay's", async () => {
    const host = allowingHost();
    utimesSync(host.project.write('.vscode/settings.json', '{ "a": 1 "b": 2 }'), 1, 1);
    expect(await callErase(await open(host))).toBe('{}');
  });
});

it('lets no denied call through while another process keeps rewriting the rules files', async () => {
  const host = allowingHost();
  const denied = {
    erase: host.project.file('.claude/settings.json'),
    peek: host.project.file('.claude/settings.local.json'),
    get_item: host.claude.file('settings.json'),
  };
  for (const [tool, path] of Object.entries(denied))
    host.project.write(path, { permissions: { deny: [`mcp__mine__${tool}`] } });
  const paths = Object.values(denied);
  const rewriter = await keepRewriting(paths);
  const bay = await open(host);

  for (let round = 0; round < 400; round++) {
    // As a watcher would. Every other round leaves it to the gate to notice.
    if (round % 2 === 1) await bay.config.reload(paths[round % 3]);
    const calls = Object.keys(denied).map((tool) => callText(bay, `mcp__mine__${tool}`, {}, 'model'));
    await Promise.allSettled([...calls, round % 10 === 9 && rewriter.nextRound()]);
  }
  await callText(bay, 'mcp__mine__tool', {}, 'model');
  await rewriter.stop();
  expect([host.project.calls('mine'), host.prompts]).toEqual([['tool'], []]);
});
