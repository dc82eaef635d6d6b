import { describe, expect, it } from 'vitest';
import { callText } from '../../support/core';
import { TestHost } from '../../support/host';
import { namesOf } from '../connections/setting';
import { open } from '../../support/core';
import { decisionOn, entryFor, openRuled, verdictOn } from './setting';

describe("a rule in Claude Code's files", () => {
  it.each([
    ['mcp__srv', ['tool', 'get_item'], ['tool', 'get_item']],
    ['mcp__srv__*', ['tool', 'get_item'], ['tool', 'get_item']],
    ['mcp__srv__tool', ['tool'], ['tool']],
    ['mcp__srv__get_*', ['get_item'], ['get_item']],
    ['mcp__*', [], ['tool', 'get_item']],
    ['*', [], ['tool', 'get_item']],
    ['mcp__s*__tool', [], ['tool']],
    ['mcp__srv__tool(param:value)', [], []],
    ['mcp__sr', [], []],
    ['mcp__srv__too', [], []],
    ['Bash(*)', [], []],
  ])('%s allows %j and restricts %j', async (rule, allowed, restricted) => {
    const { host, bay } = await openRuled();
    for (const [list, expected] of Object.entries({ allow: allowed, ask: restricted, deny: restricted })) {
      host.claude.write('settings.json', { permissions: { [list]: [rule] } });
      await bay.config.reload();
      const matched = ['tool', 'get_item'].filter(
        (name) => decisionOn(bay, `mcp__srv__${name}`, { param: 'value' }).rule?.list === list,
      );
      expect(matched, list).toEqual(expected);
    }
  });
});

it.each([
  ['default', 'ask', 'ask'],
  ['dontAsk', 'deny', 'deny'],
  ['bypassPermissions', 'allow', 'ask'],
])('in the mode %s, no rule means %s and an ask rule means %s', async (permissionMode, unruled, asked) => {
  const host = new TestHost();
  host.userSettings = {
    permissionMode,
    askTools: ['mcp__srv__tool'],
    disallowedTools: ['mcp__srv__erase'],
    allowedTools: ['mcp__mine'],
  };
  const { bay } = await openRuled(host);
  const names = ['srv__get_item', 'srv__peek', 'srv__tool', 'srv__erase', 'mine__tool', 'mine__sign'];
  expect(names.map((name) => verdictOn(bay, `mcp__${name}`))).toEqual([
    unruled,
    unruled,
    asked,
    'deny',
    'allow',
    asked,
  ]);
});

it('takes deny, then ask, then allow, from whichever file and however specific', async () => {
  const host = new TestHost();
  host.userSettings.allowedTools = ['mcp__srv__erase', 'mcp__srv__get_item', 'mcp__srv__tool'];
  host.workspaceSettings.allowedTools = ['mcp__srv__peek'];
  host.claude.write('settings.json', { permissions: { ask: ['mcp__srv__get_*', 'mcp__srv__erase'] } });
  host.project.write(
    '.claude/settings.local.json',
    '\uFEFF{\r\n// ours\r\n"permissions": { "deny": ["mcp__*__e*",] } }',
  );
  const { bay } = await openRuled(host);
  expect(['erase', 'get_item', 'tool', 'peek'].map((name) => verdictOn(bay, `mcp__srv__${name}`))).toEqual([
    'deny',
    'ask',
    'allow',
    'allow',
  ]);
});

it.each(['user', 'cli', 'model', 'chat', 'gateway', 'api', 'saved'] as const)(
  'refuses a denied call of %s, names the rule, and sends nothing',
  async (caller) => {
    const { bay, project } = await openRuled();
    project.write('.claude/settings.json', { permissions: { deny: ['mcp__srv__tool'] } });
    await bay.config.reload();
    await expect(callText(bay, 'mcp__srv__tool', {}, caller)).rejects.toThrow(
      '"mcp__srv__tool" in .claude/settings.json',
    );
    expect(project.calls('srv')).toEqual([]);
    expect(bay.history.calls).toMatchObject([{ caller, verdict: 'deny', outcome: 'refused' }]);
  },
);

it('hides denied and unexposed tools from search, and refuses them', async () => {
  const host = new TestHost();
  host.userSettings = {
    exposedTools: { srv: ['get_*', 'erase'] },
    disallowedTools: ['mcp__srv__erase', 'mcp__mine'],
  };
  host.workspaceSettings = { exposedTools: { srv: ['*'] } };
  const { bay } = await openRuled(host);
  expect(namesOf(await bay.toolbox.search('select:tool,get_item,erase,peek', 5))).toEqual(['get_item']);
  await expect(callText(bay, 'mcp__srv__tool')).rejects.toThrow('patchbay.exposedTools');
});

it('lets a rule on a whole server cover its resources, prompts and instructions', async () => {
  const host = new TestHost();
  host.userSettings.disallowedTools = ['mcp__srv', 'mcp__mine__tool'];
  const { bay } = await openRuled(host);
  const [server, mine] = ['srv', 'mine'].map((id) => bay.servers.get(id));
  await expect(bay.reader.readResource(server, 'note://1', { caller: 'user' })).rejects.toThrow('is denied');
  await expect(bay.reader.getPrompt(server, 'hello', {}, { caller: 'user' })).rejects.toThrow('is denied');
  expect([server, mine].map((each) => bay.reader.instructionsOf(each))).toEqual([undefined, 'Be brief.']);
});

it('denies a name with spaces under either spelling', async () => {
  const host = new TestHost();
  host.claude.write('.claude.json', { mcpServers: { 'google calendar': entryFor(host, 'calendar') } });
  host.userSettings.disallowedTools = ['mcp__google_calendar__tool', 'mcp__google calendar__erase'];
  const bay = await open(host);
  expect(namesOf(await bay.toolbox.complete())).toEqual(['get_item', 'peek', 'sign']);
});

describe('a rules file that does not parse', () => {
  const broken = '{ "permissions": { "deny": ["mcp__srv__erase" ';

  it('keeps its last good rules', async () => {
    const host = new TestHost();
    host.project.write('.claude/settings.json', {
      permissions: { deny: ['mcp__srv__erase'], allow: ['mcp__srv'] },
    });
    const { bay, project } = await openRuled(host);
    project.write('.claude/settings.json', broken);
    await bay.config.reload();
    expect(['erase', 'tool'].map((name) => verdictOn(bay, `mcp__srv__${name}`))).toEqual(['deny', 'allow']);
  });

  it('makes every call ask when it never did, and says why', async () => {
    const host = new TestHost();
    host.userSettings = { allowedTools: ['mcp__srv'], permissionMode: 'bypassPermissions' };
    host.project.write('.claude/settings.json', broken);
    const { bay } = await openRuled(host);
    expect(decisionOn(bay, 'mcp__srv__tool')).toMatchObject({
      verdict: 'ask',
      reason: expect.stringMatching(/\.claude\/settings\.json cannot be read.*line 1/),
    });
  });
});
