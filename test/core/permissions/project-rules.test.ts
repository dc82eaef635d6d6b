import { cpSync, symlinkSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { callText, open } from '../../support/core';
import { TestHost } from '../../support/host';
import { Project } from '../../support/project';
import { entryFor, git, verdictOn } from './setting';

const rules = (list: string, tool: string) => ({ permissions: { [list]: [`mcp__mine__${tool}`] } });
const keyOf = (path: string) => path.replaceAll('\\', '/');

function repository() {
  const host = new TestHost();
  git(host, 'init');
  host.project.write('.gitignore', 'settings.local.json');
  return host;
}

function addWorktree(host: TestHost) {
  const path = new Project().file('tree');
  git(host, '-c', 'user.name=a', '-c', 'user.email=a@a.test', 'commit', '--allow-empty', '-m', 'Start');
  git(host, 'worktree', 'add', path);
  return new Project(path);
}

/** Opens a folder for a user who has the server `mine`. */
async function openIn(host: TestHost, folder: string, projects = {}) {
  host.folders = [new Project(folder).path];
  host.claude.write('.claude.json', { mcpServers: { mine: entryFor(host, 'mine') }, projects });
  const bay = await open(host);
  await bay.toolbox.complete();
  const verdicts = (...tools: string[]) => tools.map((tool) => verdictOn(bay, `mcp__mine__${tool}`));
  return { bay, verdicts };
}

describe('in a subfolder', () => {
  it('adds up the restrictions of each folder up to the git root, and follows their changes', async () => {
    const host = repository();
    host.userSettings.allowedTools = ['mcp__mine'];
    host.project.write('.claude/settings.json', rules('deny', 'erase'));
    host.project.write('.claude/settings.local.json', rules('deny', 'peek'));
    host.project.write('packages/.claude/settings.json', rules('ask', 'tool'));
    host.project.write('other/.claude/settings.json', rules('deny', 'get_item'));
    const { bay, verdicts } = await openIn(host, host.project.file('packages/app'));
    expect(verdicts('erase', 'peek', 'tool', 'get_item')).toEqual(['deny', 'deny', 'ask', 'allow']);
    await expect(callText(bay, 'mcp__mine__erase')).rejects.toThrow(
      host.project.file('.claude/settings.json'),
    );

    await bay.config.reload(host.project.write('.claude/settings.json', rules('deny', 'get_item')));
    expect(verdicts('erase', 'get_item')).toEqual(['allow', 'deny']);
  });

  it("takes grants from the user's own file at the root alone, and no servers", async () => {
    const host = repository();
    const mcpServers = { above: { command: 'x' } };
    host.project.write('.claude/settings.local.json', { ...rules('allow', 'tool'), mcpServers });
    host.project.write('.claude/settings.json', { ...rules('allow', 'erase'), mcpServers });
    host.project.write('packages/.claude/settings.local.json', rules('allow', 'peek'));
    const { bay, verdicts } = await openIn(host, host.project.file('packages/app'));
    expect(verdicts('tool', 'erase', 'peek')).toEqual(['allow', 'ask', 'ask']);
    expect(bay.servers.all.map(({ id }) => id)).toEqual(['mine']);

    git(host, 'add', '--force', '.claude');
    await bay.config.reload();
    expect(verdicts('tool')).toEqual(['ask']);
  });

  it('keeps off a server that the root rejects', async () => {
    const host = repository();
    host.project.write('.claude/settings.json', { disabledMcpjsonServers: ['srv'] });
    host.project.write('app/.mcp.json', { mcpServers: { srv: { command: 'x' } } });
    const { bay } = await openIn(host, host.project.file('app'));
    expect(bay.servers.get('srv').status).toBe('disabled');
  });

  it('finds the root through a link to the folder', async () => {
    const host = repository();
    host.project.write('.claude/settings.json', rules('deny', 'erase'));
    const link = new Project().file('link');
    symlinkSync(new Project(host.project.file('app')).path, link, 'junction');
    expect((await openIn(host, link)).verdicts('erase')).toEqual(['deny']);
  });

  it('does not climb outside git, or past the nearest root', async () => {
    const host = new TestHost();
    host.project.write('.claude/settings.json', rules('deny', 'erase'));
    expect((await openIn(host, host.project.file('app'))).verdicts('erase')).toEqual(['ask']);
    git(host, 'init');
    git(host, 'init', 'app');
    expect((await openIn(host, host.project.file('app/src'))).verdicts('erase')).toEqual(['ask']);
  });

  it('does not take a repository in the home folder for the project', async () => {
    const host = new TestHost();
    const home = new Project(host.home);
    git(host, 'init', host.home);
    home.write('.claude/settings.local.json', rules('deny', 'erase'));
    expect((await openIn(host, home.file('work/app'))).verdicts('erase')).toEqual(['ask']);
  });
});

describe('in a worktree', () => {
  it("shares the main checkout's private settings, but not the files of its branch", async () => {
    const host = repository();
    const tree = addWorktree(host);
    host.project.write('.claude/settings.local.json', {
      permissions: { deny: ['mcp__mine__erase'], allow: ['mcp__mine__tool'] },
    });
    host.project.write('.claude/settings.json', rules('deny', 'peek'));
    tree.write('.claude/settings.json', rules('deny', 'get_item'));
    const { verdicts } = await openIn(host, tree.file('app'));
    expect(verdicts('erase', 'tool', 'peek', 'get_item')).toEqual(['deny', 'allow', 'ask', 'deny']);
  });

  it("shares the main checkout's switches and local servers", async () => {
    const host = repository();
    const local = { disabledMcpServers: ['mine'], mcpServers: { local: entryFor(host, 'local') } };
    const { bay } = await openIn(host, addWorktree(host).path, { [keyOf(host.project.path)]: local });
    expect(bay.servers.all.map(({ id, block }) => [id, block?.kind])).toEqual([
      ['local', undefined],
      ['mine', 'disabled-elsewhere'],
    ]);
  });

  it('gives no grants to a folder that only claims to be one', async () => {
    const host = repository();
    const copy = new Project();
    cpSync(addWorktree(host).file('.git'), copy.file('.git'));
    host.project.write('.claude/settings.local.json', rules('allow', 'tool'));
    expect((await openIn(host, copy.path)).verdicts('tool')).toEqual(['ask']);
  });
});
