import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { run } from '../cli/program';
import { inWindow } from '../core/storage/setting';
import { TestHost } from '../support/host';
import { Project } from '../support/project';
import { runCopilot, type ToolCall } from './copilot';
import { shopProject } from './shop';

async function guardedUser() {
  const shop = shopProject();
  const host = Object.assign(new TestHost(), { project: shop.project, folders: [shop.project.path] });
  const guard = async (action: string) => (await run(host, ['guard', action, '--agent', 'copilot'])).stdout;
  expect(await guard('install')).toContain('Copilot: guarded');
  const copilot = async (...calls: ToolCall[]) =>
    (await runCopilot({ home: host.home, folder: shop.project.path }, calls)).results;
  return { ...shop, host, guard, copilot };
}

it('keeps a denied tool, a denied argument and an ask from the server, under "allow all"', async () => {
  const { host, copilot, note, received } = await guardedUser();
  const results = await copilot(
    ['My_shop-db-Drop-it-now'],
    ['My_shop-db-query', { sql: 'delete from orders' }],
    ['My_shop-db-backup'],
    ['My_shop-db-query', { sql: 'select 1' }],
    ['view', { path: note }],
  );
  expect(received()).toEqual([{ call: 'query', arguments: { sql: 'select 1' } }]);
  expect(results).toEqual([
    expect.stringMatching(/MCP Patchbay: .* is denied.*\.claude\/settings\.json/),
    expect.stringMatching(/sql:\*DELETE\*.*\.vscode\/settings\.json/),
    expect.stringContaining('mcp__My_shop_db__backup'),
    expect.stringContaining('select 1'),
    expect.stringContaining('Buy milk.'),
  ]);
  const calls = await inWindow(host, ({ history }) => history.calls);
  expect(calls.toReversed().map(({ agent, verdict, outcome }) => [agent, verdict, outcome])).toEqual([
    ['copilot', 'deny', 'refused'],
    ['copilot', 'deny', 'refused'],
    ['copilot', 'ask', 'unreported'],
    ['copilot', undefined, 'ok'],
  ]);
});

it('knows the names that Copilot gives to long tools, and to those in other alphabets', async () => {
  const { host, project, copilot } = await guardedUser();
  const names = [`${'x'.repeat(70)}_a`, `${'x'.repeat(70)}_b`, 'löschen', 'grüße.größe/ändern', '削除'];
  project.servers({ 'bücher db': project.scripted('odd', { tools: names.map((name) => ({ name })) }) });
  project.write('.claude/settings.json', {
    permissions: { deny: names.map((name) => `mcp__b_cher_db__${name}`) },
  });
  const { requests } = await runCopilot({ home: host.home, folder: project.path }, []);
  const offered = requests[0].tools.map((tool) => tool.function.name).filter((name) => name.includes('cher'));
  expect(offered).toHaveLength(names.length);
  for (const result of await copilot(...offered.map((name): ToolCall => [name])))
    expect(result).toContain('is denied');
  expect(project.calls('odd')).toEqual([]);
});

it.each(['broken', 'removed'])(
  'lets file tools and all else work with the guard %s, and says so',
  async (state) => {
    const { host, guard, copilot, note, received } = await guardedUser();
    if (state === 'removed') await guard('remove');
    else rmSync(join(host.stateOf().path, '../../program'), { recursive: true });
    expect(new Project(host.home).has('.copilot/hooks/mcp-patchbay.json')).toBe(state === 'broken');
    const [text] = await copilot(['view', { path: note }], ['My_shop-db-Drop-it-now']);
    expect(text).toContain('Buy milk.');
    expect(received()).toMatchObject([{ call: 'Drop.it-now' }]);
    expect(await guard('status')).toContain('Copilot: unguarded');
  },
);
