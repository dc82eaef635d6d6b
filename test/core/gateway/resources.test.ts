import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Uris } from '../../../src/core/gateway/uris';
import { eventually, stdio } from '../connections/setting';
import { permissiveHost } from '../llm/setting';
import { openGateway } from './setting';

const note = (text: string, uri = 'note://today') => ({ uri, name: 'today', text });

async function openCurrent(...names: string[]) {
  const host = permissiveHost();
  host.project.servers(Object.fromEntries(names.map((name) => [name, stdio(host, 'current', {}, name)])));
  return (await openGateway({}, host)).connect();
}

it('passes on prompts, resources, templates, completion and updates under their own URIs', async () => {
  const { client, call, next } = await openCurrent('srv');
  expect((await client.listPrompts()).prompts).toMatchObject([
    { name: 'srv_greet', arguments: [{ name: 'name' }] },
  ]);
  const { messages } = await client.getPrompt({ name: 'srv_greet', arguments: { name: 'Ada' } });
  expect(messages).toMatchObject([{ content: { text: 'Greet Ada.' } }]);
  expect((await client.listResources()).resources).toMatchObject([{ uri: 'note://today' }]);
  expect((await client.listResourceTemplates()).resourceTemplates).toMatchObject([
    { uriTemplate: 'day://{name}' },
  ]);
  expect((await client.readResource({ uri: 'day://monday' })).contents).toEqual([
    { uri: 'day://monday', text: 'Text of day://monday' },
  ]);
  const ref = { type: 'ref/resource', uri: 'day://{name}' } as const;
  expect((await client.complete({ ref, argument: { name: 'name', value: 'm' } })).completion).toMatchObject({
    values: ['monday'],
    total: 1,
  });
  await client.subscribeResource({ uri: 'note://today' });
  expect((await Promise.all([next('resources/updated'), call('srv_touch')]))[0]).toEqual({
    uri: 'note://today',
  });
  await expect(client.getPrompt({ name: 'greet' })).rejects.toThrow('There is no prompt "greet"');
});

it('tells apart two servers that have the same URIs', async () => {
  const { client } = await openCurrent('a', 'b');
  expect((await client.listResources()).resources.map(({ uri }) => uri)).toEqual([
    'mcp://patchbay/a/note://today',
    'mcp://patchbay/b/note://today',
  ]);
  const [, { uriTemplate }] = (await client.listResourceTemplates()).resourceTemplates;
  const uri = uriTemplate.replace('{name}', 'friday');
  expect((await client.readResource({ uri })).contents).toEqual([{ uri, text: 'Text of day://friday' }]);
  await expect(client.readResource({ uri: 'note://today' })).rejects.toThrow(
    /Several.*mcp:\/\/patchbay\/a\/note/,
  );
  await expect(client.readResource({ uri: 'secret://x' })).rejects.toThrow('No server has');
});

it("leads a result's link back to the server that gave it", async () => {
  const link = (uri: string) => ({ type: 'resource_link', uri, name: 'link' });
  const { connect, bay } = await openGateway({
    a: { tools: [{ name: 'find', reply: { content: [link('note://today'), link('made://up')] } }] },
    b: { resources: [note('Of b.')] },
    c: { resources: [note('Of c.', 'other://one')] },
  });
  const { call, client } = await connect();
  const uris = (await call('a_find')).content.map(({ uri }) => uri);
  expect(uris).toEqual(['mcp://patchbay/a/note://today', 'made://up']);
  for (const uri of uris) await client.readResource({ uri });
  expect(bay.history.calls.slice(0, 2)).toMatchObject([
    { server: 'a', arguments: { uri: 'made://up' } },
    { server: 'a', arguments: { uri: 'note://today' } },
  ]);
});

it('holds resources and prompts to the rules on their server, and announces the change', async () => {
  const { connect, set, host } = await openGateway({
    db: { resources: [note('Private.')], prompts: [{ name: 'plan' }] },
  });
  const { client, next } = await connect();
  const uri = (await client.listResources()).resources[0].uri;
  await Promise.all([next('resources/list_changed'), set({ askTools: ['mcp__db'] })]);
  expect((await client.listResources()).resources).toEqual([]);
  await expect(client.readResource({ uri })).rejects.toThrow('The user refused');
  expect((await client.listPrompts()).prompts).toHaveLength(1);

  await Promise.all([next('prompts/list_changed'), set({ disallowedTools: ['mcp__db'] })]);
  expect((await client.listPrompts()).prompts).toEqual([]);
  for (const denied of [
    client.readResource({ uri }),
    client.getPrompt({ name: 'db_plan' }),
    client.subscribeResource({ uri }),
  ].map((each) => each.catch(String)))
    expect(await denied).toContain('The deny rule "mcp__db"');
  expect(host.prompts).toHaveLength(1);
});

it('keeps a subscription until its last client has left', async () => {
  const { connect, host } = await openGateway({
    db: { tools: [{ name: 'edit', does: 'edit' }], resources: [note('A')] },
  });
  const [first, second] = [await connect(), await connect()];
  const uri = 'note://today';
  for (const { client } of [first, second]) await client.subscribeResource({ uri });
  await first.client.unsubscribeResource({ uri });
  await Promise.all([second.next('resources/updated'), second.call('db_edit', { uri, text: 'B' })]);
  expect([first.notifications, host.project.events('db').filter((event) => event.unsubscribed)]).toEqual([
    [],
    [],
  ]);
  await second.client.close();
  await eventually(() => host.project.events('db')).toContainEqual({ unsubscribed: uri });
});

it('leads every URI that it gives out back to its server', async () => {
  const { bay, register } = await openGateway();
  const names = ['a', 'b', 'c.d'];
  for (const name of names) register(name, []);
  const uri = fc
    .tuple(fc.constantFrom('x://', 'x://y/', 'ui://', 'mcp://patchbay/a/'), fc.constantFrom('1', '2', 'y/1'))
    .map((parts) => parts.join(''));
  const catalog = fc.record({
    resources: fc.array(uri, { maxLength: 2 }),
    templates: fc.array(uri, { maxLength: 1 }),
  });
  fc.assert(
    fc.property(
      fc.tuple(catalog, catalog, catalog),
      fc.array(fc.tuple(fc.constantFrom(...names), uri)),
      (catalogs, links) => {
        for (const [index, { resources, templates }] of catalogs.entries()) {
          bay.servers.get(names[index]).setCatalog({
            ...{ tools: [], prompts: [] },
            resources: resources.map((each) => ({ name: 'r', uri: each })),
            templates: templates.map((each) => ({ name: 't', uriTemplate: `${each}{rest}` })),
          });
        }
        const uris = new Uris(bay.service);
        const given = links.map(([name, own]) => uris.outward()(bay.service.servers.get(name), own));
        expect(
          given.map((each) => uris.targetsOf(each).map((target) => [target.server.id, target.uri])),
        ).toEqual(links.map((link) => [link]));
      },
    ),
  );
});
