import { readdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { createWorkspaceRules } from '../../../src/core/config/sources/workspace-rules';
import { locateState } from '../../../src/core/storage/location';
import { callText } from '../../support/core';
import { TestHost } from '../../support/host';
import { Project } from '../../support/project';
import { approve, disable, hostWithServers, inWindow, windowOn } from './setting';

const elsewhere = new Project().path;

it.each([
  ['linux', {}, '~/.local/state/mcp-patchbay'],
  ['linux', { XDG_STATE_HOME: elsewhere }, `${elsewhere}/mcp-patchbay`],
  ['linux', { XDG_STATE_HOME: 'state', PATCHBAY_HOME: '' }, '~/.local/state/mcp-patchbay'],
  ['linux', { XDG_STATE_HOME: '/other', PATCHBAY_HOME: elsewhere }, elsewhere],
  ['darwin', { XDG_STATE_HOME: elsewhere }, '~/Library/Application Support/mcp-patchbay'],
  ['win32', {}, '~/AppData/Local/mcp-patchbay'],
  ['win32', { LOCALAPPDATA: elsewhere }, `${elsewhere}/mcp-patchbay`],
] as const)('on %s with %j, keeps the state in %s', (platform, env, expected) => {
  const { home, folders } = new TestHost();
  expect(locateState({ home, env }, folders, platform).folder).toBe(join(expected.replace(/^~/, home)));
});

function link(target: string, path: string) {
  symlinkSync(target, path, 'junction');
  return path;
}

/** Each gives a value that a repository could fill with its own state. The working folder is `app`. */
const intoRepository: Record<string, (repository: Project) => string> = {
  'is relative': () => '.state',
  'is in the working folder': (repository) => repository.file('app/state'),
  'is elsewhere in the project': (repository) => repository.file('state'),
  'leads in by a link': (repository) => join(link(repository.path, new Project().file('in')), 'state'),
  'leads out by a link of the repository': (repository) => link(elsewhere, repository.file('out')),
  'leads in and out again': (repository) =>
    link(link(elsewhere, repository.file('out')), new Project().file('in')),
};

it.each(Object.entries(intoRepository))('ignores a variable that %s', (_name, valueFor) => {
  const { home, project } = new TestHost();
  project.write('.git/HEAD', '');
  const value = valueFor(project);
  const env = { PATCHBAY_HOME: value, XDG_STATE_HOME: value };
  expect(locateState({ home, env }, [new Project(project.file('app')).path], 'linux').folder).toBe(
    join(home, '.local/state/mcp-patchbay'),
  );
});

it('follows PATCHBAY_HOME in a window on the home folder', () => {
  const { home } = new TestHost();
  const env = { PATCHBAY_HOME: join(home, 'state') };
  expect(locateState({ home, env }, [home]).folder).toBe(env.PATCHBAY_HOME);
});

it('writes nothing for a project that is only opened', async () => {
  const host = hostWithServers();
  host.userSettings = {};
  host.env.PATCHBAY_HOME = new Project().path;
  await inWindow(host, () => undefined);
  expect(readdirSync(host.env.PATCHBAY_HOME)).toEqual([]);
});

it.skipIf(process.platform === 'win32')('lets only the user into its folders and files', async () => {
  const host = hostWithServers();
  const state = (host.env.PATCHBAY_HOME = join(host.home, 'state'));
  await inWindow(host, async (core) => {
    await approve(core);
    await callText(core, 'mcp__srv__a');
    await disable(core);
    await createWorkspaceRules(core.config.current.workspaceRules!.source.path);
  });
  const names = ['', ...readdirSync(state, { recursive: true, encoding: 'utf8' })];
  expect(names.join()).toMatch(/approvals.*history.*known-tools.*switches.*workspaces\.json/);
  for (const name of names)
    expect([name, statSync(join(state, name)).mode & 0o777]).toEqual([
      name,
      name.endsWith('.json') ? 0o600 : 0o700,
    ]);
});

it('says that PATCHBAY_HOME is ignored, asks in place of the rules there, and keeps tools out of it', async () => {
  const host = hostWithServers();
  const parent = new Project();
  const state = (host.env.PATCHBAY_HOME = parent.file('state'));
  await inWindow(host, (core) => disable(core));
  const above = windowOn(host, parent.path);
  await inWindow(above, async (core) => {
    expect(above.warnings).toEqual([expect.stringContaining('PATCHBAY_HOME is ignored')]);
    await expect(callText(core, 'mcp__mine__a')).rejects.toThrow();
    expect(above.prompts[0].decision.reason).toContain(`The rules in ${state} cannot be read`);
    await expect(callText(core, 'mcp__mine__a', { path: join(state, 'a') })).rejects.toThrow('No tool may');
  });
});
