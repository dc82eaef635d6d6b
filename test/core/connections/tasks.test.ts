import { describe, expect, it } from 'vitest';
import { callText } from '../../support/core';
import { everything } from '../../support/project';
import { eventually, openWith, startHanging, stdio, trustingHost } from './setting';

describe.each(['legacy', 'modern'])('a task of the %s revision', (era) => {
  async function openTasks(fields = {}, host = trustingHost()) {
    const setting = await openWith(host, { ...stdio(host, 'tasks', { era }), ...fields });
    return { ...setting, events: () => host.project.events('srv') };
  }

  it('gives its result as any call does', async () => {
    const { bay, server } = await openTasks();
    const result = await bay.gate.call({ name: 'mcp__srv__report', arguments: {}, caller: 'model' });
    expect(result).toMatchObject({ content: [{ text: '"ready"' }], structuredContent: { pages: 3 } });
    expect(server.catalog?.era).toBe(era);
    expect(bay.history.calls).toMatchObject([{ tool: 'report', outcome: 'ok' }]);
  });

  it('gives its failure as an error of the tool', async () => {
    const { bay } = await openTasks();
    expect(await bay.gate.call({ name: 'mcp__srv__fail', arguments: {}, caller: 'user' })).toMatchObject({
      isError: true,
      content: [{ text: 'The printer is on fire.' }],
    });
  });

  it('asks the user once, however long they take', async () => {
    const host = trustingHost();
    const asked: string[] = [];
    host.user.elicit = async (_server, { message }) => {
      asked.push(message);
      // Other calls finish meanwhile, so the task is polled again.
      for (let turn = 0; turn < 3; turn++) await callText(bay, 'mcp__srv__report');
      return { action: 'accept', content: { colour: 'red' } };
    };
    const { bay } = await openTasks({}, host);
    expect(await callText(bay, 'mcp__srv__ask')).toBe('{"colour":"red"}');
    expect(asked).toEqual(['Which colour?']);
  });

  it('withdraws its question when the call is cancelled', async () => {
    const host = trustingHost();
    const cancel = new AbortController();
    const withdrawn = new Promise((resolve) => {
      host.user.elicit = (_server, _request, { signal }) =>
        new Promise(() => {
          signal.addEventListener('abort', resolve);
          cancel.abort();
        });
    });
    const { bay } = await openTasks({}, host);
    const call = { name: 'mcp__srv__ask', arguments: {}, caller: 'user', signal: cancel.signal } as const;
    await expect(bay.gate.call(call)).rejects.toMatchObject({ kind: 'cancelled' });
    await withdrawn;
  });

  it('reports its status as progress, and is cancelled with the call', async () => {
    const { bay, events } = await openTasks();
    const cancel = new AbortController();
    const { progress, outcome } = await startHanging(bay, cancel.signal);
    expect(progress).toEqual({ progress: 0, message: 'Sorting' });
    cancel.abort();
    expect(await outcome).toMatchObject({ kind: 'cancelled' });
    await eventually(events).toContainEqual({ cancelled: true });
  });

  it("is cancelled at the entry's timeout", async () => {
    const { bay, events } = await openTasks({ timeout: 1000 });
    await expect(callText(bay, 'mcp__srv__hang')).rejects.toThrow('did not answer within 1 s');
    await eventually(events).toContainEqual({ cancelled: true });
  });

  it('is not started again when its server dies', async () => {
    const { bay, project } = await openTasks();
    await expect(callText(bay, 'mcp__srv__crash')).rejects.toThrow('code 3');
    expect(project.calls('srv')).toEqual(['crash']);
  });
});

it("runs the reference server's research task, with its question", async () => {
  const host = trustingHost();
  host.user.elicit = async () => ({ action: 'accept', content: { interpretation: 'snake' } });
  const { bay } = await openWith(host, everything);
  const messages: unknown[] = [];
  const { content } = await bay.gate.call({
    name: 'mcp__srv__simulate-research-query',
    arguments: { topic: 'python', ambiguous: true },
    caller: 'user',
    onProgress: ({ message }) => messages.push(message),
  });
  expect(JSON.stringify(content)).toMatch(/Research Report: python \(snake\)/);
  expect(messages).not.toEqual([]);
});
