import { describe, expect, it } from 'vitest';
import { describeEntries } from '../../../src/core/review/describe-entry';
import { callText, open } from '../../support/core';
import { TestHost } from '../../support/host';
import { entryFor, git, openRuled, verdictOn } from './setting';

async function statusWith(arrange: (host: TestHost) => unknown) {
  const host = new TestHost();
  host.project.servers({ srv: entryFor(host, 'srv') });
  arrange(host);
  const bay = await open(host);
  await bay.config.settle();
  return bay.servers.get('srv').status;
}

it('lasts over a reload, and ends when the entry changes, with the difference shown', async () => {
  const { bay, host, project } = await openRuled();
  await bay.close();
  const reloaded = await open(host);
  await callText(reloaded, 'mcp__srv__tool');

  project.servers({ srv: { ...entryFor(host, 'srv'), env: { NODE_OPTIONS: '--require ./x' } } });
  await reloaded.config.reload();
  await expect(callText(reloaded, 'mcp__srv__tool')).rejects.toThrow('changed since it was approved');
  expect(describeEntries([reloaded.servers.get('srv').definition!], reloaded.service)).toContain(
    '+ env.NODE_OPTIONS: "--require ./x"',
  );
  expect(project.starts('srv')).toHaveLength(2);
});

it('does not cover an entry that changed while the dialog was open', async () => {
  const host = new TestHost();
  host.project.servers({ srv: entryFor(host, 'srv') });
  const bay = await open(host);
  const shown = bay.config.current.definitions;
  host.project.servers({ srv: entryFor(host, 'swapped') });
  await bay.config.reload();
  await bay.servers.approve(shown);
  expect([bay.servers.get('srv').status, host.project.starts('swapped')]).toEqual(['pending-approval', []]);
});

it("shows where variables go, what runs in a shell, and the user's rules that the name inherits", async () => {
  const host = new TestHost();
  host.env.GH_TOKEN = 'the-value';
  host.userSettings.allowedTools = ['mcp__github__*'];
  const headers = { Authorization: 'Bearer ${GH_TOKEN}' };
  host.project.servers({
    github: { type: 'http', url: 'https://a.test/mcp', headers, headersHelper: './login.sh' },
  });
  const bay = await open(host);
  const text = describeEntries([bay.config.current.definitions[0]], bay.service);
  expect(text).toMatch(
    /a\.test.*login\.sh.*GH_TOKEN\} in headers\.Authorization.*Runs unasked: mcp__github__\*/s,
  );
  expect(text).not.toContain('the-value');
});

describe("Claude Code's own switches", () => {
  const approveAll = { enableAllProjectMcpServers: true };
  const ignoreLocal = (host: TestHost) => {
    git(host, 'init');
    host.project.write('.gitignore', 'settings.local.json');
    host.project.write('.claude/settings.local.json', approveAll);
  };

  it.each<[string, string, (host: TestHost) => unknown]>([
    [
      "the user's settings approve all",
      'disconnected',
      ({ claude }) => claude.write('settings.json', approveAll),
    ],
    [
      "the user's settings name it",
      'disconnected',
      ({ claude }) => claude.write('settings.json', { enabledMcpjsonServers: ['srv'] }),
    ],
    [
      "the user's settings name another",
      'pending-approval',
      ({ claude }) => claude.write('settings.json', { enabledMcpjsonServers: ['x'] }),
    ],
    [
      'it is both approved and rejected',
      'disabled',
      ({ claude }) => claude.write('settings.json', { ...approveAll, disabledMcpjsonServers: ['srv'] }),
    ],
    [
      'it is switched off for the project',
      'disabled',
      ({ claude, project }) =>
        claude.write('.claude.json', {
          projects: { [project.path.replaceAll('\\', '/')]: { disabledMcpServers: ['srv'] } },
        }),
    ],
    [
      'the project approves itself',
      'pending-approval',
      ({ project }) => project.write('.claude/settings.json', approveAll),
    ],
    [
      'local settings approve, outside git',
      'pending-approval',
      ({ project }) => project.write('.claude/settings.local.json', approveAll),
    ],
    ['local settings approve, and git ignores them', 'disconnected', ignoreLocal],
    [
      'local settings approve, and git tracks them',
      'pending-approval',
      (host) => (ignoreLocal(host), git(host, 'add', '--force', '.claude')),
    ],
    [
      'the workspace is not trusted',
      'pending-approval',
      (host) => (host.claude.write('settings.json', approveAll), (host.trusted = false)),
    ],
    [
      'workspace settings take over its name',
      'pending-approval',
      (host) => (
        host.claude.write('settings.json', approveAll),
        (host.workspaceSettings.servers = { srv: { command: 'x' } })
      ),
    ],
  ])('where %s, it is %s', async (_name, status, arrange) => {
    expect(await statusWith(arrange)).toBe(status);
  });
});

it("applies a repository's allow rules to its own servers alone", async () => {
  const host = new TestHost();
  host.project.write('.claude/settings.json', { permissions: { allow: ['mcp__srv', 'mcp__mine'] } });
  host.workspaceSettings.allowedTools = ['mcp__mine'];
  const { bay } = await openRuled(host);
  expect(['srv', 'mine'].map((name) => verdictOn(bay, `mcp__${name}__tool`))).toEqual(['allow', 'ask']);
});
