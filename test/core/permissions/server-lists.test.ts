import fc from 'fast-check';
import { expect, it } from 'vitest';
import { matchesUrlPattern } from '../../../src/core/permissions/url-pattern';
import { callText, open, until } from '../../support/core';
import { trustingHost } from '../connections/setting';

const script = { tools: [{ name: 'a' }], resources: [{ uri: 'db://x', name: 'x', text: '' }] };

function hostWithServers() {
  const host = trustingHost();
  const db = host.project.scripted('db', script);
  host.env.API_HOST = 'api.example.com';
  host.project.servers({ db, api: { type: 'http', url: 'https://${API_HOST}/mcp' } });
  host.claude.write('.claude.json', { mcpServers: { mine: host.project.scripted('mine', script) } });
  return { host, command: [db.command, ...db.args] };
}

async function runnable(user: object, project: object = {}) {
  const { host, command } = hostWithServers();
  const filled = (data: object) => JSON.stringify(data).replaceAll('"COMMAND"', JSON.stringify(command));
  host.claude.write('settings.json', filled(user));
  host.project.write('.claude/settings.json', filled(project));
  const { servers } = await open(host);
  return servers.all
    .flatMap(({ id, block }) => (block ? [] : id))
    .sort()
    .join(' ');
}

it.each([
  [{}, 'api db mine'],
  [{ deniedMcpServers: [{ serverName: 'db' }] }, 'api mine'],
  [{ deniedMcpServers: ['db'] }, 'api mine'],
  [{ deniedMcpServers: [{ serverCommand: 'COMMAND' }] }, 'api mine'],
  [{ deniedMcpServers: [{ serverUrl: 'https://*.example.com/*' }] }, 'db mine'],
  [{ deniedMcpServers: [{ serverUrl: '*.example.com' }] }, 'db mine'],
  [{ allowedMcpServers: [] }, ''],
  [{ allowedMcpServers: [{ serverName: 'db' }] }, 'db'],
  [{ allowedMcpServers: [{ serverName: 'mine' }, { serverCommand: 'COMMAND' }] }, 'db'],
  [{ allowedMcpServers: [{ serverName: 'api' }, { serverUrl: 'https://other.test/*' }] }, ''],
  [{ allowedMcpServers: [{ name: 'db' }] }, ''],
  [{ allowedMcpServers: [{ serverName: 'db' }], deniedMcpServers: [{ serverName: 'db' }] }, ''],
])('under %j, what can run is "%s"', async (lists, left) => {
  expect(await runnable(lists)).toBe(left);
  expect(await runnable({}, lists)).toBe(left);
});

it('lets a repository only tighten', async () => {
  const named = (...names: string[]) => names.map((serverName) => ({ serverName }));
  expect(
    await runnable({ allowedMcpServers: named('mine', 'api') }, { allowedMcpServers: named('mine', 'db') }),
  ).toBe('mine');
  expect(
    await runnable(
      { deniedMcpServers: named('db') },
      { deniedMcpServers: [], allowedMcpServers: named('db') },
    ),
  ).toBe('');
});

it('stops a running server that comes to be denied, and refuses it to every caller with the file', async () => {
  const { host } = hostWithServers();
  const bay = await open(host);
  await callText(bay, 'mcp__db__a');
  const path = host.claude.write('settings.json', { deniedMcpServers: [{ serverName: 'db' }] });
  await bay.config.reload();
  await until(bay, () => bay.servers.get('db').connection.state.kind === 'idle');
  for (const caller of ['user', 'cli', 'model', 'gateway', 'api'] as const)
    await expect(callText(bay, 'mcp__db__a', {}, caller), caller).rejects.toThrow(path);
  await expect(bay.servers.start(bay.servers.get('db'))).rejects.toThrow('deniedMcpServers');
  expect([host.project.calls('db'), host.project.starts('db').length]).toEqual([['a'], 1]);
});

it.each([
  ['https://mcp.example.com/*', 'https://MCP.example.com./a?b', true],
  ['https://mcp.example.com', 'https://mcp.example.com:443/a', true],
  ['https://mcp.example.com', 'https://mcp.example.com:8443/a', false],
  ['http://localhost:*/*', 'http://localhost:3000/mcp', true],
  ['*://example.com/mcp', 'wss://example.com/mcp', true],
  ['https://example.com/mcp', 'https://example.com/MCP', false],
  ['https://example.com/mcp/*', 'https://example.com/mcp/../admin', false],
])('%s fits %s: %s', (pattern, url, fits) => {
  expect(matchesUrlPattern(pattern, url)).toBe(fits);
});

it('lets a wildcard in the host stand for no other part of an address', () => {
  const piece = fc.constantFrom('a', '.example.com', 'other.test', '/', '@', '?', '#', '\\', ':', '.', '%2f');
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 6 }), (pieces) => {
      const url = `https://${pieces.join('')}`;
      const isThere = URL.canParse(url) && /\.example\.com\.?$/.test(new URL(url).hostname);
      expect(matchesUrlPattern('https://*.example.com/*', url)).toBe(isThere);
    }),
    { numRuns: 3000 },
  );
});
