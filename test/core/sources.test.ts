import { rmSync } from 'node:fs';
import { expect, it } from 'vitest';
import type { Core } from '../../src/core/service/core';
import { open, until } from '../support/core';
import { TestHost } from '../support/host';
import { Project } from '../support/project';

const runs = (command: string) => ({ mcpServers: { srv: { command } } });
const commandOf = ({ entry }: { entry?: object }) => (entry as { command: string } | undefined)?.command;
const commands = (bay: Core) => bay.config.current.definitions.map(commandOf);

function hostWithEverySource() {
  const host = new TestHost();
  const { project, claude } = host;
  host.userSettings = {
    servers: runs('setting').mcpServers,
    configFiles: [claude.write('named.json', runs('named-file'))],
  };
  claude.write('.claude.json', {
    ...runs('user'),
    projects: { [project.path.replaceAll('\\', '/')]: runs('local') },
  });
  claude.write('settings.json', runs('user-settings'));
  project.write('.claude/settings.local.json', runs('local-settings'));
  project.write('.mcp.json', runs('project'));
  project.write('.claude/settings.json', runs('project-settings'));
  return host;
}

it('lets the highest source win, and knows which entries that hides', async () => {
  const [winner, ...others] = (await open(hostWithEverySource())).config.current.definitions;
  expect([winner, ...winner.hides].map(commandOf)).toEqual([
    'setting',
    'named-file',
    'local',
    'local-settings',
    'project',
    'project-settings',
    'user',
    'user-settings',
  ]);
  expect(others).toEqual([]);
});

it('uses only the explicit sources in strict mode', async () => {
  const host = hostWithEverySource();
  host.userSettings.strictConfig = true;
  const [winner] = (await open(host)).config.current.definitions;
  expect([winner, ...winner.hides].map(commandOf)).toEqual(['setting', 'named-file']);
});

it('keeps the servers of two folders that use one name', async () => {
  const host = new TestHost();
  const second = new Project(host.project.file('../api'));
  host.folders.push(second.path);
  host.project.write('.mcp.json', runs('first'));
  second.write('.mcp.json', runs('second'));
  const bay = await open(host);
  expect(bay.servers.all.map(({ id, definition }) => [id, commandOf(definition!)])).toEqual([
    ['srv', 'first'],
    ['srv-api', 'second'],
  ]);
});

it('loads the other entries beside a bad one, and follows a file that is deleted', async () => {
  const host = new TestHost();
  const path = host.project.servers({ bad: { args: 3 }, good: { command: 'good' } });
  const bay = await open(host);
  expect(bay.servers.all.map(({ status }) => status)).toEqual(['error', 'pending-approval']);
  rmSync(path);
  await bay.config.reload(path);
  await until(bay, () => bay.servers.all.length === 0);
  expect(bay.config.current.definitions).toEqual([]);
});

it('announces a rewrite of .claude.json only when it touches MCP', async () => {
  const host = new TestHost();
  const path = host.claude.write('.claude.json', { numStartups: 1, ...runs('one') });
  const bay = await open(host);
  const seen: unknown[] = [];
  bay.config.onDidChange(() => seen.push(...commands(bay)));
  for (const state of [{ numStartups: 2, tips: ['"mcpServers": {'], ...runs('one') }, runs('two')]) {
    host.claude.write('.claude.json', state);
    await bay.config.reload(path);
  }
  expect(seen).toEqual(['two']);
});
