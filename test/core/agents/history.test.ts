import { appendFileSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { expect, it } from 'vitest';
import { filesOfLog } from '../../../src/core/agents/call-log';
import { open } from '../../support/core';
import { payloads } from '../../support/hook-payloads';
import { TestHost } from '../../support/host';
import { eventually } from '../connections/setting';
import { inWindow } from '../storage/setting';
import { answer, send, setRules } from './setting';

function hostWithDb() {
  const host = new TestHost();
  host.env.DB_TOKEN = 'correct-horse-battery';
  host.project.servers({ db: { command: 'x', env: { DB_TOKEN: '${DB_TOKEN}' } } });
  setRules(host, { deny: ['mcp__db__drop'], ask: ['mcp__db__backup'] });
  return host;
}

const logOf = (host: TestHost) => filesOfLog(host.stateOf().file('agent-calls'));
const callsIn = (host: TestHost) => inWindow(host, ({ history }) => history.calls);

it('shows a call in an open window, with its agent, verdict and rule', async () => {
  const host = hostWithDb();
  const { history, service } = await open(host);
  expect([history.calls, service.agents.lastCallOf('copilot')]).toEqual([[], undefined]);
  await answer(host, 'copilot', 'db-drop', { table: 'users' });
  await eventually(() => history.calls).toMatchObject([
    {
      caller: 'agent',
      agent: 'copilot',
      name: 'mcp__db__drop',
      server: 'db',
      tool: 'drop',
      arguments: { table: 'users' },
      verdict: 'deny',
      reason: expect.stringContaining('.vscode'),
      outcome: 'refused',
    },
  ]);
  expect(service.agents.lastCallOf('copilot')).toBeTypeOf('number');
  expect(service.agents.lastCallOf('claude')).toBeUndefined();
});

const result = 'the rows of the table';
it.each([
  ['claude', 'mcp__db__list', { hook_event_name: 'PostToolUse', tool_response: result }, 'ok'],
  ['claude', 'mcp__db__list', { hook_event_name: 'PostToolUseFailure', error: result }, 'tool-error'],
  [
    'copilot',
    'db-list',
    { hook_event_name: 'PostToolUse', tool_result: { result_type: 'success', text_result_for_llm: result } },
    'ok',
  ],
  [
    'copilotInCamelCase',
    'db-list',
    { toolResult: { resultType: 'failure', textResultForLlm: result } },
    'tool-error',
  ],
  ['local', 'mcp_db_list', { hook_event_name: 'PostToolUse', tool_response: result }, 'ran'],
] as const)('notes how a call of %s ended, and keeps no result (%#)', async (sender, name, end, outcome) => {
  const host = hostWithDb();
  const start = payloads[sender](host.project.path, name, { page: 1 });
  await send(host, start);
  expect(await callsIn(host)).toMatchObject([{ name: 'mcp__db__list', outcome: 'unreported' }]);
  expect(await send(host, { ...start, ...end })).toBeUndefined();
  expect(await callsIn(host)).toMatchObject([{ name: 'mcp__db__list', outcome }]);
  expect(readFileSync(logOf(host)[0], 'utf8')).not.toContain(result);
});

it('masks secrets before it writes, in a file that only the user can read', async () => {
  const host = hostWithDb();
  const secrets = ['correct-horse-battery', 'hunter2hunter2', `ghp_${'a1B2'.repeat(9)}`];
  await answer(host, 'claude', 'mcp__db__list', {
    note: `use ${secrets[0]}`,
    password: secrets[1],
    text: secrets[2],
  });
  const [file] = logOf(host);
  for (const secret of secrets) expect(readFileSync(file, 'utf8')).not.toContain(secret);
  if (process.platform !== 'win32') expect(statSync(file).mode & 0o077).toBe(0);
  expect(await callsIn(host)).toMatchObject([{ isExact: false }]);
});

it("records neither another tool nor the gateway's, which the gate records", async () => {
  const host = hostWithDb();
  for (const name of ['view', 'some-extension', 'patchbay-db_list']) await answer(host, 'copilot', name);
  expect(await callsIn(host)).toEqual([]);
});

it('shows once a call for which the editor ran two hooks', async () => {
  const host = hostWithDb();
  const payload = payloads.local(host.project.path, 'mcp_db_list', {});
  await Promise.all([send(host, payload), send(host, payload)]);
  expect(await callsIn(host)).toHaveLength(1);
});

it('passes over a line that is unfinished, or from a later release', async () => {
  const host = hostWithDb();
  await answer(host, 'copilot', 'db-first');
  const line = readFileSync(logOf(host)[0], 'utf8');
  appendFileSync(logOf(host)[0], line.replace('"version":1', '"version":2') + line.slice(0, 40));
  await answer(host, 'copilot', 'db-second');
  expect((await callsIn(host)).map(({ tool }) => tool)).toEqual(['second', 'first']);
});

it('stays within its size, and keeps the last 200 calls', async () => {
  const host = hostWithDb();
  const text = 'word '.repeat(20_000);
  for (let index = 0; index < 600; index++)
    await answer(host, 'copilot', `db-t${index}`, { a: text, b: text });
  expect(logOf(host).reduce((sum, file) => sum + statSync(file).size, 0)).toBeLessThan(2.1 * 2 ** 20);
  const calls = await callsIn(host);
  expect([calls.length, calls[0].tool, calls[199].tool]).toEqual([200, 't599', 't400']);
});

it('goes with Clear History', async () => {
  const host = hostWithDb();
  await answer(host, 'copilot', 'db-list');
  await inWindow(host, ({ history }) => history.clear());
  expect(readdirSync(host.stateOf().path)).not.toContain('agent-calls');
  expect(await callsIn(host)).toEqual([]);
});

it('decides although the call cannot be recorded', async () => {
  const host = hostWithDb();
  host.stateOf().write('agent-calls', 'A file is in the way.');
  expect((await answer(host, 'copilot', 'db-drop'))?.verdict).toBe('deny');
});

it("masks a secret of the agent's environment that no entry names", async () => {
  const host = hostWithDb();
  host.env.MY_API_TOKEN = 'qwertyuiopzx9182';
  await answer(host, 'copilot', 'db-list', { sql: 'login qwertyuiopzx9182' });
  expect(await callsIn(host)).toMatchObject([{ arguments: { sql: 'login ${MY_API_TOKEN}' } }]);
});
