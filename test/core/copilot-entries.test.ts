import { describe, expect, it } from 'vitest';
import { importLocations, importServers } from '../../src/core/authoring/import';
import { oauthOf, type RemoteEntry } from '../../src/core/config/entries/entry';
import { callText, open } from '../support/core';
import { trustingHost } from './connections/setting';
import { check, fileOf, summary } from './lint-setting';

const url = 'https://example.com/mcp';
const local = (rest: object) => ({ command: 'node', ...rest });
const remote = (rest: object) => ({ type: 'http', url, ...rest });

describe("an entry's tools", () => {
  it.each([
    [{ tools: ['*'] }, ['a', 'b.c', 'd']],
    [{ tools: ['b.c', 'gone'] }, ['b.c']],
    [{ tools: 'a' }, ['a']],
    [{ tools: [] }, []],
    [{ tools: ['b*'] }, []],
    [{ tools: ['*'], excludeTools: ['a'] }, ['b.c', 'd']],
    [{ tools: [{ name: 'a', description: 'From a registry.' }] }, ['a', 'b.c', 'd']],
  ])('with %j are %j', async (fields, offered) => {
    const host = trustingHost();
    const tools = ['a', 'b.c', 'd'].map((name) => ({ name }));
    host.project.servers({ srv: { ...host.project.scripted('srv', { tools }), ...fields } });
    const bay = await open(host);
    const server = bay.servers.get('srv');
    await bay.servers.start(server);
    expect(server.tools.flatMap((tool) => (bay.policy.isHidden(server, tool) ? [] : tool.name))).toEqual(
      offered,
    );
    for (const { fullName } of server.tools)
      await callText(bay, fullName).catch(({ message }) =>
        expect(message).toMatch(/ools" of "srv" in \.mcp\.json/),
      );
    expect(host.project.calls('srv')).toEqual(offered);
  });
});

it.each([
  [local({ tools: ['*'] }), undefined, undefined],
  [local({ tools: ['a'] }), 'warning key.unportable "tools"', /^Claude Code ignores/],
  [local({ tools: ['get_*'] }), 'warning tools.pattern "get_*"', /^Copilot and Patchbay take/],
  [local({ tools: '*' }), 'warning value.type "*"', /Copilot skips this server/],
  [local({ type: 'local' }), 'warning type.spelling "local"', /^Claude Code does not know/],
  [remote({ type: 'streamableHttp' }), 'warning type.spelling "streamableHttp"', /^Claude Code and Copilot/],
  [local({ cwd: 'bin' }), 'warning key.unportable "cwd"', /^Claude Code ignores/],
  [local({ env: { A: '$SET' } }), 'warning variable.unexpanded $SET', /^Only Copilot expands/],
  [local({ deferTools: 'never' }), 'hint key.ignored "deferTools"', /^Only Copilot acts/],
  [remote({ oauthClientId: 'id' }), 'warning key.unportable "oauthClientId"', /^Claude Code ignores/],
  [remote({ headersHelper: 'node' }), 'information key.unportable "headersHelper"', /^Copilot ignores/],
])('says which client would misread %j', (entry, mark, message) => {
  const text = fileOf(entry);
  const problems = check(text);
  if (!mark) return expect(problems).toEqual([]);
  expect(problems[summary(text, problems).indexOf(mark)]?.message).toMatch(message);
});

it("signs in by Copilot's flat OAuth fields, where `oauth` does not say otherwise", async () => {
  const host = trustingHost();
  const flat = { oauthClientId: 'flat', oauthScopes: ['read', 'write'], auth: { redirectPort: 4711 } };
  host.project.servers({ srv: remote({ ...flat, oauth: { clientId: 'nested' } }) });
  const { entry } = (await open(host)).servers.get('srv').definition!;
  expect(oauthOf(entry as RemoteEntry)).toEqual({
    clientId: 'nested',
    scopes: 'read write',
    callbackPort: 4711,
  });
});

describe('importing', () => {
  it("looks in Copilot's files", () => {
    const pathsWith = (env: object) =>
      importLocations({ folders: ['/app'], home: '/home/me', env: { ...env }, platform: 'linux' })
        .filter(({ client }) => client.startsWith('Copilot'))
        .map(({ path }) => path);
    expect(pathsWith({})).toEqual(['/app/.github/mcp.json', '/home/me/.copilot/mcp-config.json']);
    expect(pathsWith({ COPILOT_HOME: '/moved' })).toContain('/moved/mcp-config.json');
  });

  const mcpServers = {
    db: { type: 'local', command: 'db', env: { KEY: '$DB_KEY', PRICE: '$5' }, tools: ['query'] },
    none: { type: 'local', command: 'db', tools: [] },
    api: remote({ headers: { Authorization: 'Bearer $API_TOKEN' }, oauthClientId: 'id', tools: ['*'] }),
  };
  const imported = (path: string) =>
    importServers(JSON.stringify({ mcpServers }), path).drafts.map(({ value }) => value);

  it.each(['/home/me/.copilot/mcp-config.json', 'c:\\app\\.github\\mcp.json'])(
    'keeps the meaning of %s',
    (path) => {
      expect(imported(path)).toEqual([
        { type: 'stdio', command: 'db', env: { KEY: '${DB_KEY}', PRICE: '$5' }, tools: ['query'] },
        { type: 'stdio', command: 'db', tools: [] },
        { type: 'http', url, headers: { Authorization: 'Bearer ${API_TOKEN}' }, oauth: { clientId: 'id' } },
      ]);
    },
  );

  it("leaves a `$` of another client's as it is", () => {
    expect(imported('/app/.cursor/mcp.json')[0].env).toMatchObject({ KEY: '$DB_KEY' });
  });
});
