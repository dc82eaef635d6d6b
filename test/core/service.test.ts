// The core as the editor and the command line see it.
import { expect, it, onTestFinished } from 'vitest';
import { log, openPatchbay } from '../../src/core';
import { TestHost } from '../support/host';
import { Project } from '../support/project';
import { isAlive, toolNamed } from './connections/setting';

const user = { caller: 'user' } as const;
const kinds = ['config', 'server', 'permissions', 'stored-value', 'history'] as const;

async function openApproved(host = new TestHost(), fields = {}) {
  const entry = (name: string) => ({
    ...host.project.scripted(name, { tools: [toolNamed('echo')] }),
    ...fields,
  });
  host.project.servers({ a: entry('a'), b: entry('b') });
  const lines: string[] = [];
  const patchbay = await openPatchbay(host, ({ level, text }) => lines.push(`${level} ${text}`));
  onTestFinished(() => patchbay.close());
  await patchbay.approvals.approve(patchbay.config.current.definitions, user);
  return { ...patchbay, host, lines };
}

it('gives snapshots that stay as they were, and the same one until its server changes', async () => {
  const { servers } = await openApproved();
  const [a, b] = servers.all;
  await servers.start('a', user);
  expect([a.status, servers.get('a').status]).toEqual(['disconnected', 'connected']);
  expect(servers.get('b')).toBe(b);
  expect(() => Object.assign(b, { block: undefined })).toThrow(TypeError);
  expect(Object.keys(a)).not.toContain('connection');
});

it('stops a server whose approval is revoked, before the action resolves', async () => {
  const { host, servers, approvals, toolbox } = await openApproved();
  await servers.start('a', user);
  const pid = host.project.starts('a').at(-1)!;
  expect(isAlive(pid)).toBe(true);
  await approvals.revoke('a', user);
  expect([isAlive(pid), servers.get('a').status]).toEqual([false, 'pending-approval']);
  expect(toolbox.offered.map(({ fullName }) => fullName)).toEqual(['mcp__b__echo']);
});

it('says which server changed, and tells a listener only of the kinds that it asked for', async () => {
  const { host, servers, config, onChange } = await openApproved();
  const all: string[] = [];
  const configs: unknown[] = [];
  onChange(kinds, (change) =>
    all.push(
      change.kind === 'server'
        ? `${change.server.id} ${change.isRemoved ? 'removed' : change.server.status}`
        : change.kind,
    ),
  );
  onChange(['config'], (change) => configs.push(change.config));

  await servers.start('a', user);
  expect([[...new Set(all.splice(0))], configs]).toEqual([['a connecting', 'a connected'], []]);

  const { mcpServers } = JSON.parse(host.project.read('.mcp.json'));
  host.project.servers({ a: mcpServers.a });
  await config.reload();
  expect(all).toEqual(expect.arrayContaining(['b removed', 'config']));
  expect(configs).toEqual([config.current]);
});

it('does nothing for a request that was cancelled', async () => {
  const { host, servers, approvals } = await openApproved();
  const before = [servers.get('a'), host.project.starts('a')];
  const origin = { caller: 'api', signal: AbortSignal.abort() } as const;
  for (const action of [
    servers.start('a', origin),
    servers.setEnabled('a', false, origin),
    approvals.revoke('a', origin),
  ].map((work) => expect(work).rejects.toThrow(/abort/i)))
    await action;
  expect([servers.get('a'), host.project.starts('a')]).toEqual(before);
});

it('finds a server by its key after a namesake has taken its id, and names it once it is gone', async () => {
  const { host, servers, config } = await openApproved();
  const { key } = servers.get('a');
  const other = new Project();
  other.servers({ a: { command: 'other' } });
  host.folders = [other.path, host.project.path];
  await config.reload();
  expect([servers.get('a').definition?.source.folder, servers.get(key).definition?.source.folder]).toEqual(
    host.folders,
  );

  host.folders = [other.path];
  await config.reload();
  await expect(servers.stop(key, user)).rejects.toThrow('The server "a" has been removed or renamed.');
});

it('logs who asked for an action, and a listener that fails, which the action outlives', async () => {
  const { servers, onChange, lines } = await openApproved();
  onChange(['server'], () => {
    throw new Error('The view broke.');
  });
  await servers.setEnabled('a', false, { caller: 'api' });
  expect(servers.get('a').status).toBe('disabled');
  expect(lines).toContain('info An extension: disable a');
  expect(lines).toContain('error A listener failed on a change of kind "server": The view broke.');
});

it('masks secrets in the log', async () => {
  const host = new TestHost();
  host.env.API_TOKEN = 'k7Qm2xVb9Tz4Lp';
  const { lines } = await openApproved(host, { env: { API_TOKEN: '${API_TOKEN}' } });
  log.warn('A request failed', new Error('401 for k7Qm2xVb9Tz4Lp'));
  expect(lines.at(-1)).toBe('warn A request failed: 401 for ${API_TOKEN}');
});
