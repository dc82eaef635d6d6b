import { expect, it } from 'vitest';
import type { QuestionContext } from '../../../src/core/questions';
import type { Answer, CallPrompt } from '../../../src/core/calls/call';
import { callText, open } from '../../support/core';
import { TestHost } from '../../support/host';

const resources = [{ uri: 'db://schema', name: 'schema', text: 'Two tables.' }];
const tools = [{ name: 'read' }, { name: 'list' }, { name: 'consult', does: 'elicit' }];
const form = { message: 'Sure?', requestedSchema: { type: 'object', properties: {} } };

/** Questions that stay open until the test answers them. */
function inbox<Q, A>() {
  const questions: (QuestionContext & { question: Q; answer(answer: A): void })[] = [];
  let onAsk = () => {};
  return {
    questions,
    ask: (question: Q, asking: QuestionContext) =>
      new Promise<A>((answer) => {
        questions.push({ ...asking, question, answer });
        onAsk();
      }),
    async nth(index: number) {
      while (questions.length <= index) await new Promise<void>((resolve) => (onAsk = resolve));
      return questions[index];
    },
  };
}

async function openAsking(settings = {}, entry = {}) {
  const host = new TestHost();
  const calls = inbox<CallPrompt, Answer>();
  const values = inbox<string, string | undefined>();
  const forms = inbox<string, { action: 'decline' }>();
  host.user = {
    confirmCall: calls.ask,
    askValue: (_server, variable, asking) => values.ask(variable, asking),
    elicit: (_server, { message }, asking) => forms.ask(message, asking),
  };
  host.approveAll = true;
  host.userSettings = settings;
  const db = { ...host.project.scripted('db', { tools, resources, prompts: [{ name: 'plan' }] }), ...entry };
  host.project.servers({ db });
  const bay = await open(host);
  const change = (more: object) => (Object.assign(host.userSettings, more), bay.config.reload());
  return { host, bay, calls, values, forms, db, change };
}

it('lets several calls wait at once, and withdraws those that an answer has settled', async () => {
  const { bay, calls } = await openAsking();
  await bay.servers.start(bay.servers.get('db'));
  const [first, second, other] = ['read', 'read', 'list'].map((name, n) =>
    callText(bay, `mcp__db__${name}`, { n }, 'model'),
  );
  await calls.nth(2);
  calls.questions[1].answer('window');
  expect([await first, await second]).toEqual(['{"n":0}', '{"n":1}']);
  expect([calls.questions[0].signal.aborted, calls.questions[2].signal.aborted]).toEqual([true, false]);
  calls.questions[2].answer('refuse');
  await expect(other).rejects.toThrow('The user refused');
});

it('withdraws the question of a cancelled call, which holds up no other and ignores a late answer', async () => {
  const { bay, host, calls } = await openAsking();
  const cancel = new AbortController();
  const cancelled = bay.gate.call({
    name: 'mcp__db__read',
    arguments: {},
    caller: 'model',
    signal: cancel.signal,
  });
  const question = await calls.nth(0);
  cancel.abort();
  await expect(cancelled).rejects.toThrow('cancelled');
  expect(question.signal.aborted).toBe(true);
  question.answer('window');

  const next = callText(bay, 'mcp__db__read', {}, 'model');
  (await calls.nth(1)).answer('once');
  await next;
  expect(host.project.calls('db')).toEqual(['read']);
});

it.each(['tool', 'resource', 'prompt', 'list'] as const)(
  'obeys a deny that is added while the question about a %s is open',
  async (kind) => {
    const { bay, host } = await openAsking({ askTools: ['mcp__db'] });
    host.user.confirmCall = async () => {
      host.userSettings.disallowedTools = ['mcp__db'];
      await bay.config.reload();
      return 'once';
    };
    const server = bay.servers.get('db');
    const origin = { caller: 'model' } as const;
    const requests = {
      tool: () => callText(bay, 'mcp__db__read', {}, 'model'),
      resource: () => bay.reader.readResource(server, 'db://schema', origin),
      prompt: () => bay.reader.getPrompt(server, 'plan', {}, origin),
      list: () => bay.reader.list(server, origin),
    };
    await expect(requests[kind]()).rejects.toThrow('is denied');
    expect(bay.history.calls[0]).toMatchObject({ verdict: 'deny', outcome: 'refused' });
  },
);

it('refuses a waiting call as soon as a rule denies it or its server is disabled', async () => {
  const { bay, calls, change } = await openAsking();
  await bay.servers.start(bay.servers.get('db'));
  const [read, list] = ['read', 'list'].map((name) =>
    callText(bay, `mcp__db__${name}`, {}, 'model').catch(String),
  );
  await calls.nth(1);
  await change({ disallowedTools: ['mcp__db__read'] });
  expect(await read).toContain('is denied');
  await bay.servers.setEnabled(bay.servers.get('db'), false);
  expect(await list).toContain('It is disabled');
  expect(calls.questions.map(({ signal }) => signal.aborted)).toEqual([true, true]);
});

it('asks anew when the entry changes under a question, so that the answer is about what runs', async () => {
  const { bay, host, calls, db } = await openAsking({ askTools: ['mcp__db'] });
  const reading = bay.reader.readResource(bay.servers.get('db'), 'db://schema', { caller: 'model' });
  const first = await calls.nth(0);
  host.project.servers({ db: { ...db, env: { DATABASE: 'production' } } });
  await bay.config.reload();
  first.answer('once');
  (await calls.nth(1)).answer('refuse');
  await expect(reading).rejects.toThrow('The user refused');
  expect(host.project.starts('db')).toEqual([]);
});

it("expects a question only straight after the user's own gesture", async () => {
  const { bay, calls, change } = await openAsking({ askTools: ['mcp__db__read'] });
  await bay.servers.start(bay.servers.get('db'));
  const made = (['user', 'model', 'api', 'saved'] as const).map((caller) =>
    callText(bay, 'mcp__db__read', {}, caller).catch(String),
  );
  await calls.nth(3);
  await change({ askTools: ['mcp__db__r*'] });
  await calls.nth(7);
  const expected = calls.questions.flatMap(({ mayTakeFocus, question }, n) =>
    mayTakeFocus ? [[n, question.caller]] : [],
  );
  expect(expected).toEqual([[0, 'user']]);
  await change({ disallowedTools: ['mcp__db'] });
  await Promise.all(made);
});

it("withdraws a server's question with the call that caused it, and shows it in that call's place", async () => {
  const { bay, forms } = await openAsking({ allowedTools: ['mcp__db'] });
  const cancel = new AbortController();
  const place = async () => {};
  const request = { name: 'mcp__db__consult', arguments: form, signal: cancel.signal, place };
  const call = bay.gate.call({ ...request, caller: 'user' });
  const question = await forms.nth(0);
  expect([question.place, question.mayTakeFocus]).toEqual([place, false]);
  await callText(bay, 'mcp__db__read');
  expect(question.signal.aborted).toBe(false);
  cancel.abort();
  await expect(call).rejects.toThrow('cancelled');
  expect(question.signal.aborted).toBe(true);
});

it('withdraws the question about a variable with the last call that needs it, and lets a search go on meanwhile', async () => {
  const { bay, values } = await openAsking({ allowedTools: ['mcp__db'] }, { env: { KEY: '${NOT_SET}' } });
  const cancels = [new AbortController(), new AbortController()];
  const made = cancels.map(({ signal }) =>
    bay.gate.call({ name: 'mcp__db__read', arguments: {}, caller: 'model', signal }).catch(String),
  );
  const question = await values.nth(0);
  expect(question).toMatchObject({ question: 'NOT_SET', mayTakeFocus: false });
  expect(await bay.toolbox.search('read', 5)).toEqual([]);
  cancels[0].abort();
  await made[0];
  expect(question.signal.aborted).toBe(false);
  cancels[1].abort();
  await made[1];
  expect(question.signal.aborted).toBe(true);
});

it('does not expect a question that had to wait for the server to list its tools', async () => {
  const { bay, calls } = await openAsking({ askTools: ['mcp__db__read'] });
  const call = callText(bay, 'mcp__db__read');
  const question = await calls.nth(0);
  question.answer('once');
  expect([question.mayTakeFocus, await call]).toEqual([false, '{}']);
});
