import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Core } from '../../../src/core/service/core';
import { open } from '../../support/core';
import { TestHost } from '../../support/host';
import { Project } from '../../support/project';
import { stdio, toolNamed } from '../connections/setting';

const tools = ['read', 'write'].map(toolNamed);

/** The tools of a server that are not denied. */
function usable(bay: Core, id: string) {
  const server = bay.servers.get(id);
  expect(server.tools).not.toEqual([]);
  return server.tools
    .filter((tool) => bay.policy.decide(server, tool, {}).verdict !== 'deny')
    .map(({ name }) => name);
}

it.each([[['read']], [['mcp__my_db__read']]])(
  'keeps the exposed tools %j on a server whose prefix a repository takes',
  async (exposed) => {
    const host = new TestHost();
    const entry = stdio(host, 'plain', { tools });
    host.claude.write('.claude.json', { mcpServers: { 'my.db': entry } });
    host.userSettings = { exposedTools: { my_db: exposed } };
    const bay = await open(host);
    await bay.toolbox.complete();
    host.project.servers({ my_db: entry });
    await bay.config.reload();
    expect(bay.servers.get('my.db').prefix).not.toBe('my_db');
    expect(usable(bay, 'my.db')).toEqual(['read']);
  },
);

describe('with a server db in each of two folders', () => {
  async function openTwo(settings: Record<string, unknown>, host = new TestHost()) {
    const api = new Project(join(host.home, 'api'));
    const db = stdio(host, 'plain', { tools });
    for (const folder of [host.project, api]) folder.servers({ db });
    host.folders.push(api.path);
    host.userSettings = settings;
    const bay = await open(host);
    await bay.servers.approve(bay.config.current.definitions);
    return { bay, host, api };
  }

  it('a deny on the name holds for the second too', async () => {
    const { bay } = await openTwo({ disallowedTools: ['mcp__db__write'] });
    expect(['db', 'db-api'].map((id) => usable(bay, id))).toEqual([['read'], ['read']]);
    await expect(
      bay.gate.call({ name: 'mcp__db-api__write', arguments: {}, caller: 'user' }),
    ).rejects.toThrow('is denied');
  });

  it("each folder's exposed tools are for its own server", async () => {
    const host = new TestHost();
    const workspace = host.workspace.bind(host);
    const folder = join(host.home, 'api');
    const values = { exposedTools: { db: ['write'] } };
    const level = {
      label: 'api',
      path: join(folder, 'settings.json'),
      pointer: [],
      shared: true,
      folder,
      values,
    };
    host.workspace = () => ({ ...workspace(), settings: [...workspace().settings, level] });
    host.workspaceSettings = { exposedTools: { db: ['read'] } };
    const { bay } = await openTwo({}, host);
    expect(['db', 'db-api'].map((id) => usable(bay, id))).toEqual([['read'], ['write']]);
  });

  it.each([
    [{ disallowedTools: ['mcp__db-api__write'] }, ['read']],
    [{ disallowedTools: ['mcp__db-api__w*'] }, ['read']],
    [{ disallowedTools: ['mcp__db-api'] }, []],
    [{ disallowedTools: ['mcp__db-api*'] }, []],
    [{ exposedTools: { 'db-api': ['read'] } }, ['read']],
  ])('%j follows the second when it becomes db', async (settings, left) => {
    const { bay, host } = await openTwo(settings);
    expect(['db', 'db-api'].map((id) => usable(bay, id))).toEqual([['read', 'write'], left]);
    host.folders = host.folders.slice(1);
    await bay.config.reload();
    expect(usable(bay, 'db')).toEqual(left);
  });

  it('an allow rule does not follow, and a wildcard does not match the name of a folder', async () => {
    const { bay, host } = await openTwo({ allowedTools: ['mcp__db-api'], disallowedTools: ['mcp__*api*'] });
    host.folders = host.folders.slice(1);
    await bay.config.reload();
    const { server, tool } = bay.servers.findTool('mcp__db__read')!;
    expect(bay.policy.decide(server, tool, {}).cause).toBe('no-rule');
  });
});

it('keeps a deny on its tool, whichever namesakes come and go', async () => {
  const host = new TestHost();
  const other = new Project(join(host.home, 'my api'));
  host.folders.push(other.path);
  const bay = await open(host);
  const entry = { command: 'never-run' };
  const names = fc.subarray(['my.db', 'my_db', 'my db', 'db', 'db-my api', 'db-my_api']);
  const layout = fc.record({ first: names, second: names, listed: fc.subarray(['a_b', 'a b']) });

  async function arrange({ first, second, listed }: { first: string[]; second: string[]; listed: string[] }) {
    host.project.servers(Object.fromEntries(first.map((name) => [name, entry])));
    other.servers(Object.fromEntries(second.map((name) => [name, entry])));
    await bay.config.reload();
    await bay.servers.settled();
    const definitions = [...listed, 'a.b'].map((name) => ({
      name,
      inputSchema: { type: 'object' as const },
    }));
    for (const server of bay.servers.all)
      server.setCatalog({ tools: definitions, resources: [], templates: [], prompts: [] });
  }

  await fc.assert(
    fc.asyncProperty(layout, layout, fc.nat(), async (before, after, pick) => {
      await arrange(before);
      const server = bay.servers.all[pick % bay.servers.all.length];
      fc.pre(server !== undefined);
      host.userSettings = { disallowedTools: [server.tools.at(-1)!.fullName] };
      await arrange(after);
      fc.pre(bay.servers.has(server));
      expect(bay.policy.decide(server, server.tools.at(-1)!, {}).verdict).toBe('deny');
    }),
    { numRuns: 100 },
  );
});
