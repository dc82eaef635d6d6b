import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { currentServer } from '../../servers/current-server.mjs';
import { callText, until } from '../../support/core';
import {
  eventually,
  namesOf,
  openHttp,
  openPlain,
  openWith,
  serve,
  startHanging,
  stdio,
  toolNamed,
  trustingHost,
} from './setting';

/** A host whose user answers every question, and the questions so far. */
function answeringHost() {
  const host = trustingHost();
  const asked: object[] = [];
  host.user.elicit = async (server, request) => {
    asked.push({ server, ...request });
    return request.mode === 'url' ? { action: 'accept' } : { action: 'accept', content: { colour: 'red' } };
  };
  host.user.sample = async (server, request) => {
    asked.push({ server, ...request });
    return { role: 'assistant', model: 'test', content: { type: 'text', text: 'Hello.' } };
  };
  return { host, asked };
}

async function openCurrent(way: string) {
  const { host, asked } = answeringHost();
  if (way !== 'modern HTTP') {
    const setting = await openWith(host, stdio(host, 'current'));
    // The remembered era decides, so one server can show both.
    const era = way === 'legacy stdio' ? 'legacy' : 'modern';
    setting.server.setCatalog({ era, tools: [], resources: [], templates: [], prompts: [] });
    return { ...setting, asked, events: () => host.project.events('srv') };
  }
  const events: object[] = [];
  const factory = currentServer(
    (event: object) => events.push(event),
    () => handler.notify,
  );
  const handler = createMcpHandler(factory, { legacy: 'reject' });
  const { url } = await serve(toNodeHandler(handler));
  return { ...(await openWith(host, { type: 'http', url })), asked, events: () => events };
}

describe.each(['legacy stdio', 'modern stdio', 'modern HTTP'])('over %s', (way) => {
  it('a server can ask for a form, a page, a completion and the roots', async () => {
    const { bay, server, project, asked } = await openCurrent(way);
    const answerTo = async (tool: string) => JSON.parse(await callText(bay, `mcp__srv__${tool}`));
    expect(await answerTo('form')).toEqual({ action: 'accept', content: { colour: 'red' } });
    expect(await answerTo('page')).toEqual({ action: 'accept' });
    expect(await answerTo('sample')).toMatchObject({ content: { text: 'Hello.' } });
    expect(await answerTo('roots')).toEqual({
      roots: [{ uri: pathToFileURL(project.path).href, name: basename(project.path) }],
    });
    expect(asked).toMatchObject([
      { server: 'srv', message: 'Which colour?' },
      { server: 'srv', mode: 'url', url: 'http://127.0.0.1/pay' },
      { server: 'srv', maxTokens: 10 },
    ]);
    expect(server.catalog?.era).toBe(way.split(' ')[0]);
  });

  it('a call reports progress, logs, and can be cancelled', async () => {
    const { bay, server, events } = await openCurrent(way);
    const cancel = new AbortController();
    const { progress, outcome } = await startHanging(bay, cancel.signal);
    expect(progress).toMatchObject({ progress: 1, total: 2, message: 'Halfway' });
    cancel.abort();
    expect(await outcome).toMatchObject({ kind: 'cancelled' });
    await eventually(events).toContainEqual({ cancelled: true });

    await callText(bay, 'mcp__srv__log');
    expect(server.log.text).toContain('[server] warning: The disk is nearly full');
    expect(server.log.text.match(/Starting/g)).toHaveLength(1);
  });

  it('changes arrive, and resources, prompts and completions can be read', async () => {
    const { bay, server } = await openCurrent(way);
    const { reader } = bay;
    await callText(bay, 'mcp__srv__add', { name: 'fresh' });
    await until(bay, () => namesOf(server.tools).includes('fresh'));

    const { contents } = await reader.readResource(server, 'day://monday', { caller: 'user' });
    expect(contents).toMatchObject([{ text: 'Text of day://monday' }]);
    const { messages } = await reader.getPrompt(server, 'greet', { name: 'Ada' }, { caller: 'user' });
    expect(messages).toMatchObject([{ content: { text: 'Greet Ada.' } }]);
    const ref = { type: 'ref/resource', uri: 'day://{name}' } as const;
    const argument = { name: 'name', value: 'm' };
    expect(await reader.complete(server, { ref, argument }, new AbortController().signal)).toMatchObject({
      values: ['monday'],
    });

    let updates = 0;
    reader.watchResource(server, 'note://today', () => updates++);
    // A later subscription is confirmed after the one above.
    const { state } = server.connection;
    if (state.kind === 'connected') await state.session.watchResource('day://monday', () => undefined);
    await callText(bay, 'mcp__srv__touch');
    await eventually(() => updates).toBe(1);
  });
});

it('lists prompts and resources again when they change', async () => {
  const { bay, server } = await openPlain();
  await callText(bay, 'mcp__srv__add', { list: 'prompts', item: { name: 'review' } });
  await until(bay, () => server.catalog?.prompts.length);
  await callText(bay, 'mcp__srv__add', { list: 'resources', item: { name: 'log', uri: 'note://log' } });
  await until(bay, () => server.catalog?.resources.length);
  expect([server.catalog?.prompts, server.catalog?.resources].map(namesOf)).toEqual([['review'], ['log']]);
});

it('does not miss a change that is announced while the first list is on its way', async () => {
  const { bay, server } = await openPlain({ tools: [toolNamed('early')], lateTool: toolNamed('late') });
  await bay.servers.start(server);
  await eventually(() => namesOf(server.tools)).toEqual(['early', 'late']);
});

it('sends the user to the page that a refused call names, and does not repeat the call', async () => {
  const { host, asked } = answeringHost();
  const { bay, project } = await openPlain({}, {}, host);
  const page = { mode: 'url', elicitationId: '1', url: 'http://127.0.0.1/pay', message: 'Pay first.' };
  const error = { code: -32042, message: 'A page', data: { elicitations: [page] } };
  expect(await callText(bay, 'mcp__srv__refuse', { error })).toContain('a step in the browser: Pay first.');
  expect(asked).toMatchObject([page]);
  expect(project.calls('srv')).toEqual(['refuse']);
});

it("gives a server's refusal of a call as the tool's own error", async () => {
  const { bay } = await openPlain();
  const error = { code: -32602, message: 'No such table' };
  expect(await bay.gate.call({ name: 'mcp__srv__refuse', arguments: { error }, caller: 'user' })).toEqual({
    isError: true,
    content: [{ type: 'text', text: expect.stringContaining('No such table') }],
  });
});

describe('"timeout"', () => {
  it('ends a call, tells the server, and leaves the connection up', async () => {
    const { bay, server, project } = await openPlain({}, { timeout: 1000 });
    await expect(callText(bay, 'mcp__srv__hang')).rejects.toThrow(/did not answer within 1 s.*"timeout"/);
    await eventually(() => project.events('srv').some((event) => 'cancelled' in event)).toBe(true);
    expect(server.status).toBe('connected');
  });

  it('falls back on MCP_TOOL_TIMEOUT', async () => {
    const host = trustingHost();
    host.env.MCP_TOOL_TIMEOUT = '50';
    const { bay } = await openHttp({}, {}, host);
    await expect(callText(bay, 'mcp__srv__hang')).rejects.toThrow('did not answer within 0.05 s');
  });

  it("is otherwise far past the SDK's 60 s", async () => {
    const { bay } = await openPlain();
    await callText(bay, 'mcp__srv__echo');
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => void vi.useRealTimers());
    const cancel = new AbortController();
    const { outcome } = await startHanging(bay, cancel.signal);
    await vi.advanceTimersByTimeAsync(3_600_000);
    cancel.abort();
    expect(await outcome).toMatchObject({ kind: 'cancelled' });
  });
});
