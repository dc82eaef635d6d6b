import { execFile } from 'node:child_process';
import { delimiter, dirname } from 'node:path';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { programPath } from '../../scripts/programs';
import { bundle } from '../cli/program';
import { TestHost } from '../support/host';
import { everything } from '../support/project';
import { assertOffline } from './offline';

const host = new TestHost();
host.project.servers({ all: everything });
host.claude.write('settings.json', {
  enableAllProjectMcpServers: true,
  permissions: { allow: ['mcp__all'] },
});

/** Runs the MCP Inspector's command line on `serve`, and gives what it prints. */
async function inspect(method: string, ...flags: string[]) {
  assertOffline();
  const program = programPath('inspector');
  const home = { HOME: host.home, CLAUDE_CONFIG_DIR: host.claude.path };
  const patchbay = { command: process.execPath, args: [bundle, 'serve'], env: home };
  const config = host.project.write('inspector.json', { mcpServers: { patchbay } });
  const words = ['--cli', '--config', config, '--server', 'patchbay', '--method', method, ...flags];
  const env = { ...home, PATH: [dirname(program), '/usr/bin', '/bin'].join(delimiter) };
  return JSON.parse((await promisify(execFile)(program, words, { cwd: host.project.path, env })).stdout);
}

it('lists and calls tools, one that needs a task too', async () => {
  expect((await inspect('tools/list')).tools).toContainEqual(
    expect.objectContaining({ name: 'all_get-sum' }),
  );
  const call = (name: string, ...args: string[]) =>
    inspect('tools/call', '--tool-name', `all_${name}`, '--tool-arg', ...args);
  expect((await call('get-sum', 'a=2', 'b=3')).content[0].text).toContain('is 5');
  expect((await call('get-structured-content', 'location=Chicago')).structuredContent).toHaveProperty(
    'temperature',
  );
  expect((await call('simulate-research-query', 'topic=tides')).content[0].text).toContain(
    'Research Report: tides',
  );
});

it('lists and gets prompts', async () => {
  expect((await inspect('prompts/list')).prompts).toContainEqual(
    expect.objectContaining({ name: 'all_args-prompt' }),
  );
  const prompt = await inspect(
    'prompts/get',
    '--prompt-name',
    'all_args-prompt',
    '--prompt-args',
    'city=Oslo',
  );
  expect(JSON.stringify(prompt.messages)).toContain('Oslo');
});

it('lists and reads resources and templates', async () => {
  const [{ uri }] = (await inspect('resources/list')).resources;
  expect((await inspect('resources/read', '--uri', uri)).contents).toMatchObject([
    { uri, text: expect.any(String) },
  ]);
  const [{ uriTemplate }] = (await inspect('resources/templates/list')).resourceTemplates;
  const { contents } = await inspect('resources/read', '--uri', uriTemplate.replace(/\{.*\}/, '7'));
  expect(contents[0].text).toContain('Resource 7');
});
