import { expect, it } from 'vitest';
import { briefingOf } from '../../../src/core/llm/briefing';
import { openGateway } from '../gateway/setting';
import { chat, openRoute, routes } from './routes';
import { numbered, permissiveHost, textOf } from './setting';

const model = { caller: 'model' } as const;
const tools = [
  { name: 'poll_chart', _meta: { ui: { visibility: ['app'] } } },
  { name: 'poll_charts', _meta: { ui: { visibility: 'app' } } },
  { name: 'draw', description: 'Draws a chart.' },
];

it.each(routes)('a tool for Apps alone is refused through %s', async (route) => {
  const { call, host } = await openRoute(route, tools);
  expect((await call('poll_chart')).text).toContain('does not offer mcp__srv__poll_chart to a model');
  expect(host.project.calls('srv')).toEqual([]);
});

it('a tool for Apps alone is in no list, search or suggestion, and takes no place in one', async () => {
  const setting = await openGateway({ srv: { tools } }, permissiveHost({ toolSearch: 'on' }));
  const { requests } = await chat(setting, [], ['mcp__srv__poll_chart', 'mcp__srv__draw']);
  expect(requests[0].tools.map(({ name }) => name)).toEqual(['mcp__srv__draw']);
  const search = async (query: string) =>
    textOf((await setting.tools.search({ query, limit: 1 }, model)).result);
  const told = [
    briefingOf(setting.bay.service),
    await search(''),
    await search('poll chart'),
    await search('select:mcp__srv__poll_cart'),
    textOf(await setting.tools.call('mcp__srv__poll_cart', {}, model)),
  ];
  expect(told.join('\n')).not.toContain('poll_chart');
  expect(told[2]).toContain('mcp__srv__draw');
  expect(await setting.bay.service.toolbox.search('poll', 5, { caller: 'user' })).toHaveLength(2);
});

it("a tool for Apps alone does not make a model's short name ambiguous", async () => {
  const setting = await openGateway({ srv: { tools } });
  setting.register('other', ['poll_chart', ...numbered(2)]);
  expect(textOf(await setting.tools.call('poll_chart', {}, model))).toBe('other/poll_chart');
});
