// Through `serve`, alone and attached to a window, beside the same client on the server itself.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { build } from 'rolldown';
import { bundleCli } from '../scripts/bundles.mjs';
import { TestHost } from '../test/support/host';
import { everything, root } from '../test/support/project';
import { interleave, median, report } from './measure';

const host = new TestHost();
await bundleCli(host.programFolder);
// Variables such as NODE_EXTRA_CA_CERTS slow each start alike, and would flatter the ratio.
const env = { HOME: host.home, CLAUDE_CONFIG_DIR: host.claude.path, PATH: process.env.PATH! };
const serve = {
  command: process.execPath,
  args: [join(host.programFolder, 'cli.cjs'), 'serve', '--tool-search', 'off'],
};
const names = Array.from({ length: 20 }, (_, index) => `s${index}`);
const counted = (name: string) => ({
  command: '/bin/sh',
  args: ['-c', `echo ${name} >> starts; exec "$@"`, 'sh', everything.command, ...everything.args],
});
host.project.servers(Object.fromEntries(names.map((name) => [name, counted(name)])));
host.claude.write('settings.json', { enableAllProjectMcpServers: true, permissions: { allow: ['mcp__s0'] } });

async function connect(entry: { command: string; args: string[] }) {
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(new StdioClientTransport({ ...entry, cwd: host.project.path, env, stderr: 'ignore' }));
  return { client, tools: (await client.listTools()).tools };
}

async function openWindow() {
  // Bundled as the extension is. Run from source, each function would carry a wrapper for its name.
  const file = join(host.programFolder, 'window.mjs');
  await build({
    input: join(root, 'bench/window.ts'),
    platform: 'node',
    resolve: { mainFields: ['module', 'main'] },
    output: { file, codeSplitting: false },
  });
  const window = fork(file, { cwd: host.project.path, env, execArgv: [] });
  await once(window, 'message');
  return async () => {
    window.disconnect();
    await once(window, 'exit');
  };
}

async function measureStart(route: string) {
  const startsBefore = host.project.read('starts');
  const times = { direct: [] as number[], ours: [] as number[] };
  let listed = 0;
  for (let round = 0; round < 15; round++) {
    for (const [name, entry] of [
      ['direct', everything],
      ['ours', serve],
    ] as const) {
      const start = performance.now();
      const { client, tools } = await connect(entry);
      times[name].push(performance.now() - start);
      listed = tools.length;
      await client.close();
    }
  }
  report(
    `Spawn to ${listed} tools of 20 servers, ${route}, times one server`,
    median(times.ours) / median(times.direct),
    {
      atMost: 1,
      detail: `one server ${median(times.direct).toFixed(0)} ms`,
    },
  );
  const started = host.project.read('starts').slice(startsBefore.length).split('\n').length - 1;
  report('Servers that this started', started, { atMost: 0 });
}

async function measureCall(route: string, atMost: number) {
  const [direct, ours] = [(await connect(everything)).client, (await connect(serve)).client];
  const echo = (client: Client, name: string) => async () => {
    if ((await client.callTool({ name, arguments: { message: 'hello' } })).isError)
      throw new Error(`${name} failed.`);
  };
  const times = await interleave(5000, { direct: echo(direct, 'echo'), ours: echo(ours, 's0_echo') });
  report(`A call, ${route}, times a direct one`, times.ours / times.direct, {
    atMost,
    detail: `direct ${times.direct.toFixed(3)} ms`,
  });
  await Promise.all([direct.close(), ours.close()]);
}

const closeWindow = await openWindow();
await measureStart('attached');
await measureCall('attached', 3.5);
await closeWindow();
await measureStart('alone');
await measureCall('alone', 2.5);
