// Starting a server and calling it through the whole gate, beside a bare SDK client on the same server.
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { openCore } from '../src/core/service/core';
import { TestHost } from '../test/support/host';
import { everything, root } from '../test/support/project';
import { interleave, median, report } from './measure';

const host = new TestHost();
host.approveAll = true;
const others = Array.from(
  { length: 999 },
  (_, n) => `mcp__everything__${n % 2 ? `tool${n}` : `echo(message:*word${n}*)`}`,
);
host.userSettings = { allowedTools: ['mcp__everything'] };
const plain = { command: process.execPath, args: [`${root}bench/large-results.mjs`] };
host.project.servers({ everything, plain });
const bay = await openCore(host);
const server = bay.servers.get('everything');

async function connectBare() {
  const client = new Client({ name: 'bare', version: '1' });
  await client.connect(new StdioClientTransport({ ...everything, env: host.env as never, stderr: 'pipe' }));
  await client.listTools();
  return client;
}

const starts = { bare: [] as number[], ours: [] as number[] };
for (let round = 0; round < 21; round++) {
  let start = performance.now();
  const client = await connectBare();
  starts.bare.push(performance.now() - start);
  await client.close();
  // Without a catalogue it also has to find out which revision the server speaks.
  server.setCatalog(undefined);
  start = performance.now();
  await bay.servers.start(server);
  starts.ours.push(performance.now() - start);
  await server.connection.stop();
}
report('Spawn to tools listed, times a bare client', median(starts.ours) / median(starts.bare), {
  atMost: 1.15,
  detail: `bare ${median(starts.bare).toFixed(0)} ms`,
});

const client = await connectBare();
const args = { message: 'hello' };
const bare = () => client.callTool({ name: 'echo', arguments: args });
const ours = () => bay.gate.call({ name: 'mcp__everything__echo', arguments: args, caller: 'model' });
const call = await interleave(5000, { bare, ours });
report('A call through the gate, times a bare client', call.ours / call.bare, {
  atMost: 1.15,
  detail: `bare ${call.bare.toFixed(3)} ms`,
});

async function heapAfter(calls: number) {
  for (let n = 0; n < calls; n++) await ours();
  await bay.history.flush();
  gc!();
  return process.memoryUsage().heapUsed;
}
const [before, after] = [await heapAfter(1000), await heapAfter(10_000)];
report('Heap after 10,000 more calls, times before', after / before, {
  atMost: 1.02,
  detail: `${((after - before) / 1024).toFixed(0)} KB more`,
});

const big = (megabytes: number) => () =>
  bay.gate.call({ name: 'mcp__plain__big', arguments: { bytes: megabytes * 1024 * 1024 }, caller: 'user' });
const sizes = await interleave(21, { small: big(5), large: big(50) });
report('A 50 MB result, times a 5 MB one', sizes.large / sizes.small, {
  atMost: 12,
  detail: `50 MB in ${sizes.large.toFixed(0)} ms`,
});

const { tool } = bay.servers.findTool('mcp__everything__echo')!;
for (const [label, disallowedTools] of [
  ['1,000 rules, 10 of them on this tool', others.map((rule, n) => (n < 20 ? rule : `mcp__server${n}__*`))],
  ["1,000 rules, 500 of them on this tool's argument", others],
] as const) {
  host.userSettings = { ...host.userSettings, disallowedTools };
  await bay.config.reload();
  const times = await interleave(3000, { bare, decide: () => bay.policy.decide(server, tool, args) });
  report(`A decision under ${label}, times a bare echo`, times.decide / times.bare, { atMost: 0.2 });
}

host.project.write('src/lib/a.ts', '');
const onPath = { message: 'src/lib/a.ts' };
for (const amount of [10, 500]) {
  const globs = Array.from({ length: amount }, (_, n) => `mcp__everything__echo(message:folder${n}/**)`);
  host.userSettings = { ...host.userSettings, disallowedTools: globs };
  await bay.config.reload();
  const times = await interleave(1000, { bare, decide: () => bay.policy.decide(server, tool, onPath) });
  report(
    `A decision under ${amount} path rules, with links followed, times a bare echo`,
    times.decide / times.bare,
    {
      detail: `${times.decide.toFixed(3)} ms`,
    },
  );
}

await client.close();
await bay.close();
