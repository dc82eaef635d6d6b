import { McpServer } from '@modelcontextprotocol/server';
import { describe, expect, it } from 'vitest';
import { listingVersion } from '../../../src/core/gateway/listing';
import { lines } from '../../support/gateway-client';
import { numbered, openWith, permissiveHost, textOf } from '../llm/setting';
import { openGateway } from './setting';

describe.each(lines)('to a client of SDK %s, the gateway', (line) => {
  it('lists tools with their own annotations and a rewritten schema, and checks the original', async () => {
    const inputSchema = { type: 'object', anyOf: [{ required: ['id'] }, { required: ['url'] }] };
    const annotations = { destructiveHint: true };
    const tools = [{ name: 'remove', description: 'Removes.', inputSchema, annotations }, { name: 'list' }];
    const { connect, bay } = await openGateway({ notes: { tools, instructions: 'List first.' } });
    const { client, call } = await connect({ line });
    expect(client.getServerVersion()).toMatchObject({ name: 'patchbay', title: 'patchbay' });
    expect(client.getInstructions()).toContain('> List first.');
    const plain = { type: 'object', properties: {} };
    expect((await client.listTools()).tools).toEqual([
      {
        name: 'notes_remove',
        description: 'Removes.',
        inputSchema: { ...plain, description: 'Give id, or url.' },
        annotations,
      },
      { name: 'notes_list', inputSchema: plain },
    ]);
    expect(await call('notes_remove')).toMatchObject({ isError: true });
    expect(textOf(await call('notes_remove', { id: 1 }))).toBe('{"id":1}');
    expect(bay.history.calls[0]).toMatchObject({ caller: 'gateway', name: 'mcp__notes__remove' });
  });

  it('passes on progress and cancellation', async () => {
    const { connect, host } = await openGateway({ slow: { tools: [{ name: 'wait', does: 'wait' }] } });
    const { call } = await connect({ line });
    const cancel = new AbortController();
    const updates: object[] = [];
    const onprogress = (update: object) => {
      updates.push(update);
      cancel.abort('Enough.');
    };
    await expect(call('slow_wait', {}, { signal: cancel.signal, onprogress })).rejects.toThrow('Enough.');
    expect(updates).toEqual([{ progress: 1, total: 2, message: 'Halfway there' }]);
    await expect
      .poll(() => host.project.events('slow'), { timeout: 30_000 })
      .toContainEqual({ cancelled: true });
  });

  it('announces a new deny and nothing before it, and then refuses the old name with the rule', async () => {
    const { connect, set } = await openGateway({ notes: { tools: [{ name: 'list' }, { name: 'wipe' }] } });
    const { names, call, nextChange, notifications } = await connect({ line });
    expect(await names()).toEqual(['notes_list', 'notes_wipe']);
    await set({ allowedTools: ['mcp__notes__list'] });
    await call('notes_list');
    await Promise.all([nextChange(), set({ disallowedTools: ['mcp__notes__wipe'] })]);
    expect(await names()).toEqual(['notes_list']);
    expect(textOf(await call('notes_wipe'))).toContain('The deny rule "mcp__notes__wipe" in user settings');
    expect(notifications).toHaveLength(1);
  });
});

describe('the gateway', () => {
  it('asks where no rule allows a call, even of a read-only tool, and not where one does', async () => {
    const host = permissiveHost({ permissionMode: 'default', allowedTools: ['mcp__notes__list'] });
    const { connect, register } = await openGateway({}, host);
    register('notes', { list: {}, read: { annotations: { readOnlyHint: true } } });
    const { call } = await connect();
    expect(textOf(await call('notes_list'))).toBe('notes/list');
    expect(textOf(await call('notes_read'))).toContain('The user refused');
    expect(host.prompts.map(({ caller, tool }) => [caller, tool?.name])).toEqual([['gateway', 'read']]);
  });

  it('lists the pinned tools beside its own three, when tools are searched for', async () => {
    const host = permissiveHost({ toolSearch: 'on', pinnedTools: ['mcp__notes__list'] });
    const { connect, register } = await openGateway({}, host);
    register('notes', ['list', 'read']);
    expect(await (await connect()).names()).toEqual([
      'searchTools',
      'callTool',
      'readResource',
      'notes_list',
    ]);
    expect(await (await connect({ toolSearch: 'off' })).names()).toEqual(['notes_list', 'notes_read']);
  });

  it('briefs the model in the description of its search, and runs what that finds', async () => {
    const tools = [...numbered(45), 'archive_mail'].map((name) => ({ name }));
    const resources = [{ uri: 'mail://inbox', name: 'inbox', text: 'Two mails.' }];
    const { connect } = await openGateway({
      mail: { tools, resources, instructions: 'Ask before you send.' },
    });
    const client = await connect();
    const [search, ...others] = await client.tools();
    expect(search.description).toMatch(/find it with searchTools.*mail: tool_0.*> Ask before you send\./s);
    expect(others).toHaveLength(2);
    expect(await client.text('searchTools', { query: 'archive' })).toMatch(
      /with callTool.*mcp__mail__archive_mail/s,
    );
    expect(await client.text('callTool', { name: 'mcp__mail__archive_mail', arguments: { id: 1 } })).toBe(
      '{"id":1}',
    );
    expect(textOf(await client.call('readResource', { server: 'mail', uri: 'mail://inbox' }))).toContain(
      'Two mails.',
    );
  });

  it('cuts a long result in a way that a client accepts, and then lists the tool that reads on', async () => {
    const reply = {
      content: [],
      structuredContent: { log: `${'word '.repeat(30_000)}end` },
      _meta: { took: 1 },
    };
    const { connect } = await openGateway({
      logs: { tools: [{ name: 'read', outputSchema: { type: 'object' }, reply }] },
    });
    const { names, call, text, nextChange } = await connect({ line: '1.x' });
    expect(await names()).toEqual(['logs_read']);
    const [, result] = await Promise.all([nextChange(), call('logs_read')]);
    expect(result._meta).toEqual({ took: 1 });
    expect(await names()).toEqual(['readResource', 'logs_read']);
    const [, input] = /To read on, call readResource with (.*)\./.exec(textOf(result))!;
    expect(await text('readResource', JSON.parse(input))).toMatch(/end"\}$/);
  });

  it("passes on structured content, icons and each _meta that is not the connection's own", async () => {
    const reply = { content: [], structuredContent: { rows: [1] }, _meta: { 'acme/cost': 2 } };
    const icons = [{ src: 'data:image/png;base64,' }];
    const tools = [
      { name: 'rows', reply, icons, _meta: { 'acme/tier': 1 } },
      { name: 'meta', does: 'meta' },
    ];
    const { client, call, tools: list } = await (await openGateway({ db: { tools } })).connect();
    expect((await list())[0]).toMatchObject({ icons, _meta: { 'acme/tier': 1 } });
    expect(await call('db_rows')).toEqual(reply);
    const _meta = { traceparent: '00-1-2-01', 'io.modelcontextprotocol/logLevel': 'debug' };
    expect(textOf(await client.callTool({ name: 'db_meta', _meta }))).toBe('{"traceparent":"00-1-2-01"}');
  });

  it('cancels what a client has running when that leaves', async () => {
    const { connect, host } = await openGateway({ slow: { tools: [{ name: 'wait', does: 'wait' }] } });
    const { call, client } = await connect();
    await new Promise((onprogress) => void call('slow_wait', {}, { onprogress }).catch(() => undefined));
    await client.close();
    await expect
      .poll(() => host.project.events('slow'), { timeout: 30_000 })
      .toContainEqual({ cancelled: true });
  });

  it('never lets an old name reach another tool', async () => {
    const { connect, register } = await openGateway();
    const first = register('a', ['b_c']);
    const { names, call } = await connect();
    expect(await names()).toEqual(['a_b_c']);

    register('a_b', ['c']);
    expect(textOf(await call('a_b_c'))).toBe('a/b_c');
    first.dispose();
    expect(textOf(await call('a_b_c'))).toContain('There is no tool "a_b_c" now.');
    const [name] = await names();
    expect(name).toMatch(/^a_b_c_\w{6}$/);
    expect(textOf(await call(name))).toBe('a_b/c');
  });

  it('follows a tool whose full name another tool has taken over', async () => {
    const { connect, host, bay } = await openGateway({ notes: { tools: [{ name: 'a.b' }] } });
    const { names, call } = await connect();
    expect(await names()).toEqual(['notes_a_b']);
    host.project.scripted('notes', { tools: [{ name: 'a.b' }, { name: 'a_b' }] });
    await bay.servers.start(bay.servers.get('notes'));
    await call('notes_a_b');
    expect(host.project.calls('notes')).toEqual(['a.b']);
  });

  it('lists without a server that is slow to start, and announces its tools later', async () => {
    const { connect, register, bay } = await openGateway();
    const slow = new McpServer({ name: 'slow', version: '1.0.0' });
    slow.registerTool('late', {}, () => ({ content: [] }));
    let release = () => {};
    const released = new Promise<void>((resolve) => (release = resolve));
    register('quick', ['early']);
    bay.servers.register({
      name: 'slow',
      server: { connect: (transport) => released.then(() => slow.connect(transport)) },
    });
    const { names, nextChange } = await connect();
    expect(await names()).toEqual(['quick_early']);
    await Promise.all([nextChange(), release()]);
    expect(await names()).toEqual(['quick_early', 'slow_late']);
  });
});

it('the version of the listing follows tools and instructions, and not connections', async () => {
  const { bay, set } = await openWith({
    notes: { tools: [{ name: 'a' }, { name: 'b' }], instructions: 'Hi.' },
  });
  await bay.toolbox.complete();
  const first = await listingVersion(bay.service);
  await bay.servers.start(bay.servers.get('notes'));
  expect(await listingVersion(bay.service)).toBe(first);
  await set({ disallowedTools: ['mcp__notes__a'] });
  const second = await listingVersion(bay.service);
  await set({ askTools: ['mcp__notes'] });
  expect(new Set([first, second, await listingVersion(bay.service)]).size).toBe(3);
});
