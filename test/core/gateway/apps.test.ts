import { expect, it } from 'vitest';
import { permissiveHost } from '../llm/setting';
import { openGateway } from './setting';

const resourceUri = 'ui://app/index.html';
const withApp = (html: string, ...more: object[]) => ({
  tools: [
    { name: 'show', _meta: { ui: { resourceUri } } },
    { name: 'poll', _meta: { ui: { visibility: ['app'] } } },
    { name: 'pay', _meta: { ui: { visibility: ['model'] } } },
    ...more,
  ],
  resources: [{ uri: resourceUri, name: 'app', text: html, _meta: { ui: { csp: { connectDomains: [] } } } }],
});
const files = {
  tools: [{ name: 'erase' }],
  resources: [{ uri: 'file:///key', name: 'key', text: 'Secret.' }],
};

it("lists an App's tools under their own names for Apps alone, and all else for models alone", async () => {
  const { connect } = await openGateway(
    { chart: withApp('<p>'), files },
    permissiveHost({ toolSearch: 'on' }),
  );
  const tools = await (await connect({ drawsApps: true })).tools();
  expect(Object.fromEntries(tools.map(({ name, _meta }) => [name, _meta.ui]))).toEqual({
    searchTools: { visibility: ['model'] },
    callTool: { visibility: ['model'] },
    readResource: { visibility: ['model'] },
    chart_show: { visibility: ['model'], resourceUri },
    show: { visibility: ['app'] },
    poll: { visibility: ['app'] },
  });
});

it('keeps a tool that is for Apps alone from every model', async () => {
  const { connect, host } = await openGateway({ chart: withApp('<p>') });
  const { names, text } = await connect();
  expect(await names()).toEqual(['chart_show', 'chart_pay']);
  expect(await text('searchTools', { query: 'poll' })).not.toContain('mcp__chart__poll');
  expect(await text('poll')).toContain('There is no tool');
  expect(await text('chart_poll')).toContain('does not offer mcp__chart__poll to a model');
  expect(host.project.calls('chart')).toEqual([]);
});

it("passes an App's calls through the gate, to its own server only", async () => {
  const { connect, host, bay, set } = await openGateway({
    chart: withApp('<p>'),
    other: withApp('<b>', { name: 'wipe' }),
    files,
  });
  const { client, text, tools } = await connect({ drawsApps: true });
  const uri = (await tools()).find(({ name }) => name === 'chart_show')._meta.ui.resourceUri;
  expect((await client.readResource({ uri })).contents).toMatchObject([
    { uri: 'ui://patchbay/chart/ui://app/index.html', text: '<p>', _meta: { ui: { csp: {} } } },
  ]);
  expect(await text('poll', { n: 1 })).toBe('{"n":1}');
  expect(bay.history.calls[0]).toMatchObject({ caller: 'app', name: 'mcp__chart__poll' });
  for (const name of ['wipe', 'erase']) expect(await text(name)).toContain('There is no tool');
  expect(await text('pay')).toContain('does not offer mcp__chart__pay to an App');
  await expect(client.readResource({ uri: 'file:///key' })).rejects.toThrow('The user refused');
  await set({ disallowedTools: ['mcp__chart__poll'] });
  expect(await text('poll')).toContain('The deny rule');
  expect(['chart', 'other', 'files'].map((name) => host.project.calls(name))).toEqual([['poll'], [], []]);
});

it('asks once Apps of two servers are open, since either could be calling', async () => {
  const { connect, host } = await openGateway({ chart: withApp('<p>'), other: withApp('<b>') });
  const { client, text } = await connect({ drawsApps: true });
  for (const name of ['chart', 'other'])
    await client.readResource({ uri: `ui://patchbay/${name}/${resourceUri}` });
  expect(await text('poll')).toContain('The user refused');
  host.answers = ['window'];
  expect([await text('poll'), await text('poll')]).toEqual(['{}', '{}']);
  expect(host.prompts.map(({ server, decision }) => [server.id, decision.cause])).toEqual([
    ['other', 'unknown-app'],
    ['other', 'unknown-app'],
  ]);
});

it('gives an App its whole result, however long', async () => {
  const reply = { content: [], structuredContent: { rows: 'word '.repeat(40_000) } };
  const { connect } = await openGateway({
    chart: { tools: [{ name: 'show', reply, _meta: { 'ui/resourceUri': resourceUri } }] },
  });
  expect(await (await connect({ drawsApps: true })).call('chart_show')).toEqual(reply);
  const viaCall = await (await connect({ drawsApps: true })).text('callTool', { name: 'chart_show' });
  expect(viaCall).toContain('Cut here');
  expect(await (await connect()).text('chart_show')).toContain('Cut here');
});
