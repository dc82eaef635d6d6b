import { join } from 'node:path';
import { beforeEach, describe, expect, it, vi } from 'vitest';
import { partsOf } from '../../../src/core/llm/result-parts';
import { callText } from '../../support/core';
import { png } from '../../support/images';
import {
  installTimeout,
  needsPython,
  pythonServer,
  pythonVariables,
  run,
  sdks,
  type Sdk,
} from '../../support/python';
import { failureOf, namesOf, openWith, serve, trustingHost } from '../connections/setting';
import { textOf } from '../llm/setting';

vi.setConfig({ testTimeout: installTimeout });
beforeEach(needsPython);

async function pythonHost(variables: object = {}) {
  const host = trustingHost();
  Object.assign(host.env, await pythonVariables(), variables);
  return host;
}

describe.each(Object.keys(sdks) as Sdk[])('a server on %s', (sdk) => {
  it('has its tools, progress, logs, resources and prompts', async () => {
    const { bay, server } = await openWith(await pythonHost(), await pythonServer(sdk));
    const call = (name: string, args: object, onProgress?: (progress: unknown) => void) =>
      bay.gate.call({ name: `mcp__srv__${name}`, arguments: args, caller: 'user', onProgress });

    expect((await call('add', { a: 2 })).structuredContent).toEqual({ result: 3 });
    const progress: unknown[] = [];
    expect(textOf(await call('shout', { text: 'é😀' }, (step) => progress.push(step)))).toBe('É😀');
    expect(progress).toMatchObject([{ progress: 1, total: 2 }]);
    expect(server.log.text).toMatch(/\[server\] info.*Shouting/);
    expect(await call('fail', {})).toMatchObject({ isError: true });
    const rows = textOf(await call('rows', { limit: null }));
    expect(rows.match(/\d+/g)).toEqual(['9223372036854775808', '9223372036854775809']);
    expect(partsOf(await call('draw', { data: png() }))).toMatchObject([{ mimeType: 'image/png' }]);

    const byUser = { caller: 'user' } as const;
    const { contents } = await bay.reader.readResource(server, 'note://one', byUser);
    expect(contents).toMatchObject([{ text: 'Note one' }]);
    const { messages } = await bay.reader.getPrompt(server, 'greet', { name: 'Ada' }, byUser);
    expect(messages).toMatchObject([{ content: { text: 'Hello, Ada' } }]);
    expect(server.notices).toEqual([]);
  });

  it('connects when it starts later than the question for its protocol is given up, and again after that', async () => {
    const { bay, server } = await openWith(await pythonHost(), await pythonServer(sdk, 3.5));
    expect(await callText(bay, 'mcp__srv__add', { a: 1 })).toBe('2');
    await bay.service.servers.stop(server.id, { caller: 'user' });
    expect(await callText(bay, 'mcp__srv__add', { a: 2 })).toBe('3');
    expect(server.notices).toEqual([]);
  });
});

describe('uvx', () => {
  const emptyCache = (name: string) => ({ UV_CACHE_DIR: join(process.env.HOME!, name) });

  it('downloads mcp-server-time at its first start', async () => {
    const host = await pythonHost(emptyCache('first'));
    const { bay, server } = await openWith(host, { command: 'uvx', args: ['mcp-server-time'] });
    const args = { source_timezone: 'UTC', time: '12:00', target_timezone: 'Asia/Tokyo' };
    expect(await callText(bay, 'mcp__srv__convert_time', args)).toContain('T21:00:00+09:00');
    expect(server.log.text).toMatch(/Installed \d+ packages/);
    expect(server.notices).toEqual([]);
  });

  it('runs mcp-server-git', async () => {
    const host = await pythonHost();
    await run('git', ['init', '--quiet', host.project.path]);
    host.project.write('new.txt', '');
    const { bay, server } = await openWith(host, { command: 'uvx', args: ['mcp-server-git'] });
    expect(await callText(bay, 'mcp__srv__git_status', { repo_path: host.project.path })).toContain(
      'new.txt',
    );
    expect(namesOf(server.tools)).toContain('git_commit');
  });

  it('is said to be downloading when that outlasts the time to start', async () => {
    const stalledIndex = await serve(() => undefined);
    const host = await pythonHost({
      ...emptyCache('stalled'),
      UV_DEFAULT_INDEX: stalledIndex.origin,
      MCP_TIMEOUT: '2000',
    });
    const { message } = await failureOf(await openWith(host, { command: 'uvx', args: ['mcp-server-time'] }));
    expect(message).toMatch(
      /within 2 s.*uvx may still have been downloading it.*once in a terminal.*MCP_TIMEOUT/,
    );
  });

  it('has its cause quoted when it cannot get the package', async () => {
    const host = await pythonHost({ ...emptyCache('offline'), UV_OFFLINE: '1' });
    const { message } = await failureOf(await openWith(host, { command: 'uvx', args: ['mcp-server-time'] }));
    expect(message).toContain('mcp-server-time was not found in the cache');
  });
});
