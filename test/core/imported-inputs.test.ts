import { expect, it } from 'vitest';
import { toClaudeCommand } from '../../src/core/authoring/claude-command';
import { importServers } from '../../src/core/authoring/import';
import { storeAnswers } from '../../src/core/authoring/store-answers';
import { callText, open } from '../support/core';
import { TestHost } from '../support/host';
import { check, fileOf } from './lint-setting';

const imported = (args: string[], inputs: object[] = []) =>
  importServers(JSON.stringify({ inputs, servers: { docs: { command: 'node', args } } })).drafts[0].value;

it('asks for an input that is named like a variable of the environment', async () => {
  const host = new TestHost();
  const probe = host.project.scripted('probe', { tools: [{ name: 'env', does: 'env' }] });
  const [{ value }] = importServers(
    JSON.stringify({ servers: { probe: { ...probe, env: { ROOT: '${input:path}' } } } }),
  ).drafts;
  host.claude.write('.claude.json', { mcpServers: { probe: value } });
  host.userSettings.allowedTools = ['mcp__probe'];
  host.user.askValue = async () => '/what/was/typed';
  const bay = await open(host);
  await bay.servers.start(bay.servers.get('probe'));
  expect(await callText(bay, 'mcp__probe__env', { name: 'ROOT' })).toBe('"/what/was/typed"');
});

it('gives each input a variable of its own', () => {
  expect(imported(['${input:api-key}', '${input:apiKey}', '${input:api-key}']).args).toEqual([
    '${MCP_INPUT_DOCS_API_KEY}',
    '${MCP_INPUT_DOCS_API_KEY_2}',
    '${MCP_INPUT_DOCS_API_KEY}',
  ]);
});

it('keeps the default and the description, but no default password', () => {
  const value = imported(
    ['${input:path}', '${input:root}', '${input:mode}', '${input:pin}'],
    [
      { id: 'path', description: 'The folder to serve', default: './docs' },
      { id: 'root', default: '${workspaceFolder}/a' },
      { id: 'mode', type: 'pickString', options: ['ro', { label: 'Write', value: 'rw' }], default: 'ro' },
      { id: 'pin', password: true, default: 'hunter2' },
    ],
  );
  expect(value).toEqual({
    type: 'stdio',
    command: 'node',
    args: [
      '${MCP_INPUT_DOCS_PATH:-./docs}',
      '${MCP_INPUT_DOCS_ROOT}',
      '${MCP_INPUT_DOCS_MODE:-ro}',
      '${MCP_INPUT_DOCS_PIN}',
    ],
    _comment: [
      'MCP_INPUT_DOCS_PATH: The folder to serve',
      'MCP_INPUT_DOCS_ROOT: usually ${workspaceFolder}/a',
      'MCP_INPUT_DOCS_MODE: one of ro, rw',
    ],
  });
  expect(check(fileOf(value), { isStored: () => true })).toEqual([]);
});

it("finds the inputs in VS Code's settings.json", () => {
  const mcp = { inputs: [{ id: 'a', default: '1' }], servers: { s: { command: 'x', args: ['${input:a}'] } } };
  expect(importServers(JSON.stringify({ mcp })).drafts[0].value.args).toEqual(['${MCP_INPUT_S_A:-1}']);
});

it('uses that name in a copied command too', () => {
  expect(
    toClaudeCommand('docs', { type: 'stdio', command: 'x', args: ['${input:home}'], env: {} }, 'user'),
  ).toContain("'${MCP_INPUT_DOCS_HOME}'");
});

const draftOf = (id: string, inputs: object[]) =>
  importServers(JSON.stringify({ inputs, servers: { docs: { command: 'x', args: [`\${input:${id}}`] } } }))
    .drafts[0];

it.each(['apiKey', 'API_KEY', 'apikey'])('finds the declaration of api-key for %s, and says so', (id) => {
  const { value, notes } = draftOf(id, [{ id: 'api-key', default: 'demo' }]);
  expect(value.args).toEqual([expect.stringContaining(':-demo}')]);
  expect(notes).toEqual([expect.stringContaining('spells it "api-key"')]);
});

it.each([[['folder']], [['api-key', 'api_key']]])('says that an input is not among %j', (ids) => {
  const { value, notes } = draftOf(
    'apiKey',
    ids.map((id) => ({ id, default: 'demo' })),
  );
  expect(value.args).toEqual(['${MCP_INPUT_DOCS_API_KEY}']);
  expect(notes).toEqual([expect.stringContaining('does not declare it')]);
});

it('keeps a default and choices that are written as numbers', () => {
  expect(draftOf('port', [{ id: 'port', default: 8080, options: [80, 8080] }]).value).toMatchObject({
    args: ['${MCP_INPUT_DOCS_PORT:-8080}'],
    _comment: ['MCP_INPUT_DOCS_PORT: one of 80, 8080'],
  });
});

it('stores an answer unless it applies anyway, and takes back only what it stored', async () => {
  const host = new TestHost();
  const { value, inputs } = draftOf('path', [{ id: 'path', default: './docs' }]);
  host.project.servers({ docs: value });
  const bay = await open(host);
  const definition = bay.servers.get('docs').definition!;
  const answer = (text: string) => storeAnswers(definition, new Map([[inputs[0], text]]), bay);
  const stored = () => Promise.all(bay.values.list().map((item) => bay.values.read(item)));

  expect(await answer('./docs')).toBeUndefined();
  const undoFirst = await answer('src');
  const undoSecond = await answer('./docs');
  expect(await stored()).toEqual(['./docs']);
  await undoFirst!();
  expect(await stored()).toEqual(['./docs']);
  await undoSecond!();
  expect(await stored()).toEqual(['src']);
  await undoFirst!();
  expect(await stored()).toEqual([]);
});
