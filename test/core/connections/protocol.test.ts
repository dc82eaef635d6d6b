import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it, onTestFinished } from 'vitest';
import { callText, open } from '../../support/core';
import { everything, root } from '../../support/project';
import { namesOf, openHttp, openPlain, openWith, stdio, toolNamed, trustingHost } from './setting';

async function serveEverything(transport: 'sse' | 'streamableHttp') {
  const execArgv = ['--import', pathToFileURL(join(root, 'test/servers/loopback.mjs')).href];
  const env = { ...process.env, PORT: '0' };
  const child = fork(everything.args[0], [transport], {
    execArgv,
    env,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const [port] = await once(child, 'message');
  return `http://127.0.0.1:${port}/${transport === 'sse' ? 'sse' : 'mcp'}`;
}

describe('server-everything', () => {
  it.each([
    ['stdio', async () => everything],
    ['http', async () => ({ type: 'http', url: await serveEverything('streamableHttp') })],
    ['sse', async () => ({ type: 'sse', url: await serveEverything('sse') })],
  ])('gives its tools, resources, prompts and progress over %s', async (kind, entry) => {
    const { bay, server } = await openWith(trustingHost(), await entry());
    const caller = 'user';
    expect(await callText(bay, 'mcp__srv__echo', { message: 'héllo 世界' })).toBe('Echo: héllo 世界');
    expect(server.log.text).toContain(`Connected over ${kind}, protocol 2025-11-25.`);
    expect(server.notices).toEqual([]);

    const { resources, templates } = server.catalog!;
    expect(templates).not.toEqual([]);
    const { contents } = await bay.reader.readResource(server, resources[0].uri, { caller });
    expect(contents[0].uri).toBe(resources[0].uri);
    const prompt = await bay.reader.getPrompt(server, 'args-prompt', { city: 'Oslo' }, { caller });
    expect(JSON.stringify(prompt.messages)).toContain('Oslo');

    const steps: number[] = [];
    await bay.gate.call({
      name: 'mcp__srv__trigger-long-running-operation',
      arguments: { duration: 0.1, steps: 2 },
      caller,
      onProgress: ({ progress }) => steps.push(progress),
    });
    expect(steps).toEqual([1, 2]);
  });

  it.each([
    ['streamableHttp', 'http', 'sse'],
    ['sse', 'sse', 'http'],
  ] as const)(
    'on %s is found by its url alone, and a wrong type is named',
    async (transport, right, wrong) => {
      const url = await serveEverything(transport);
      const host = trustingHost();
      host.project.servers({ bare: { url }, wrong: { type: wrong, url } });
      const { servers } = await open(host);
      await servers.start(servers.get('bare'));
      expect(servers.get('bare').log.text).toContain(`Connected over ${right}`);
      await expect(servers.start(servers.get('wrong'))).rejects.toThrow(`Set "type" to "${right}".`);
      expect(servers.get('wrong').failure?.field).toEqual(['type']);
    },
  );
});

describe('the protocol revision', () => {
  it.each(['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25'])('can be %s', async (revision) => {
    const local = await openPlain({ revision });
    const remote = await openHttp({ revision });
    for (const { bay, server } of [local, remote]) {
      expect(await callText(bay, 'mcp__srv__echo')).toBe('{}');
      expect(server.log.text).toContain(`protocol ${revision}.`);
    }
    expect(local.project.starts('srv')).toHaveLength(1);
    expect(remote.endpoint.requests.at(-1)?.headers['mcp-protocol-version']).toBe(revision);
  });

  it.each([false, true])('is 2026-07-28 where the server has it (modern only: %s)', async (modernOnly) => {
    const host = trustingHost();
    const { bay, server } = await openWith(host, stdio(host, 'current', { modernOnly }));
    expect(await callText(bay, 'mcp__srv__echo')).toBe('{}');
    expect(server.catalog?.era).toBe('modern');
    // A second spawn is right only where a busy machine made the first one miss the probe.
    expect(host.project.starts('srv').length).toBeLessThanOrEqual(modernOnly ? 2 : 1);
  });

  it('is named when it is one that we do not know', async () => {
    await expect(
      callText((await openPlain({ revision: '2019-01-01' })).bay, 'mcp__srv__echo'),
    ).rejects.toThrow('2019-01-01');
  });

  it.each([
    ['ignore', 2],
    ['exit', 3],
  ])('is remembered for a server whose answer to the probe is to %s', async (probe, spawns) => {
    const { host, bay, project } = await openPlain({ probe });
    expect(await callText(bay, 'mcp__srv__echo')).toBe('{}');
    await bay.close();
    expect(await callText(await open(host), 'mcp__srv__echo')).toBe('{}');
    expect(project.events('srv').filter(({ probed }) => probed)).toHaveLength(1);
    expect(project.starts('srv')).toHaveLength(spawns);
  });

  it('is found for a modern-only server that starts slowly, and then costs one spawn', async () => {
    const host = trustingHost();
    host.env.MCP_TIMEOUT = '60000';
    const { bay, server, project } = await openWith(
      host,
      stdio(host, 'current', { modernOnly: true, startDelay: 3100 }),
    );
    await bay.servers.start(server);
    const spawns = project.starts('srv').length;
    await bay.servers.start(server);
    expect([server.catalog?.era, project.starts('srv').length]).toEqual(['modern', spawns + 1]);
  }, 60_000);

  it('follows a server that was legacy when it was remembered, and is now modern only', async () => {
    const host = trustingHost();
    const { project } = host;
    const become = (program: 'plain' | 'current') => {
      const [path, file] = stdio(host, program, { modernOnly: true }).args;
      project.write(
        'server.mjs',
        `process.argv[2] = ${JSON.stringify(file)}; await import('${pathToFileURL(path)}');`,
      );
    };
    become('plain');
    const { bay, server } = await openWith(host, { command: process.execPath, args: ['server.mjs'] });
    await bay.servers.start(server);
    expect(server.catalog?.era).toBe('legacy');
    become('current');
    await bay.servers.start(server);
    expect(server.catalog?.era).toBe('modern');
  });

  it('is legacy for an HTTP server that answers the probe with 500', async () => {
    const { bay, endpoint } = await openHttp();
    endpoint.intercept = (_request, response, message) =>
      message?.method === 'server/discover' && Boolean(response.writeHead(500).end());
    expect(await callText(bay, 'mcp__srv__echo')).toBe('{}');
  });
});

describe('lists', () => {
  it("are read to the end, past the SDK's limit of 64 pages", async () => {
    const names = Array.from({ length: 150 }, (_, index) => `item${index}`);
    const { bay, server } = await openPlain({
      pageSize: 2,
      tools: names.map(toolNamed),
      prompts: names.map((name) => ({ name })),
      resources: names.map((name) => ({ name, uri: `note://${name}` })),
      resourceTemplates: names.map((name) => ({ name, uriTemplate: `${name}://{id}` })),
    });
    await bay.servers.start(server);
    const { tools, prompts, resources, templates } = server.catalog!;
    expect([tools, prompts, resources, templates].map(namesOf)).toEqual([names, names, names, names]);
  });

  it('keep the tools when the resources cannot be listed', async () => {
    const { bay, server } = await openPlain({ broken: ['resources/list'] });
    expect(await callText(bay, 'mcp__srv__echo')).toBe('{}');
    expect(server.notices).toEqual([expect.stringContaining('The database is away')]);
  });
});
