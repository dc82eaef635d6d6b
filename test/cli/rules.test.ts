import { expect, it } from 'vitest';
import { entryFor, git } from '../core/permissions/setting';
import { TestHost } from '../support/host';
import { Project } from '../support/project';
import { keepRewriting } from '../support/rewriter';
import { run } from './program';

function denyingHost() {
  const host = new TestHost();
  host.claude.write('.claude.json', { mcpServers: { mine: entryFor(host, 'mine') } });
  const path = host.project.write('.claude/settings.json', { permissions: { deny: ['mcp__mine__erase'] } });
  return { host, project: host.project, path };
}

it('obeys a deny at the git root in a subfolder', async () => {
  const { host, project } = denyingHost();
  git(host, 'init');
  host.project = new Project(project.file('packages/app'));
  expect((await run(host, ['call', 'mcp__mine__erase'])).stderr).toContain('is denied');
  expect((await run(host, ['call', 'mcp__mine__tool'])).code).toBe(0);
  expect(project.calls('mine')).toEqual(['tool']);
});

it('obeys a deny whose file is being rewritten as it starts', async () => {
  const { host, project, path } = denyingHost();
  const rewriter = await keepRewriting([path], 10);
  for (let start = 0; start < 8; start++)
    expect((await run(host, ['call', 'mcp__mine__erase'])).stderr).toContain('is denied');
  await rewriter.stop();
  expect(project.calls('mine')).toEqual([]);
});
