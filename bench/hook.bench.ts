// The hook as agents run it, each time in a new process, beside a Node.js that does nothing.
import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { bundleCli } from '../scripts/bundles.mjs';
import { openCore } from '../src/core/service/core';
import { payloads } from '../test/support/hook-payloads';
import { TestHost } from '../test/support/host';
import { Project, root } from '../test/support/project';
import { interleave, report } from './measure';

const host = new TestHost();
const { project } = host;
const numbers = (count: number) => Array.from({ length: count }, (_, n) => n);

const inputSchema = { type: 'object', properties: { sql: { type: 'string' }, path: { type: 'string' } } };
const tools = numbers(25).map((n) => ({
  name: `tool${n}`,
  description: 'Does a thing. '.repeat(10),
  inputSchema,
}));
const entryOf = (n: number) => ({
  command: process.execPath,
  args: [
    join(root, 'test/servers/plain.mjs'),
    project.write(`s${n}.json`, { tools, serverInfo: { name: `Title ${n}` } }),
  ],
  env: { TOKEN: '${TOKEN:-none}' },
});
const servers = numbers(20).map((n) => [`server${n}`, entryOf(n)]);
project.write('.git/HEAD', 'ref: refs/heads/main\n');
project.servers(Object.fromEntries(servers.slice(0, 15)));
project.write('.claude/settings.json', {
  permissions: { deny: numbers(50).map((n) => `mcp__server${n % 20}__drop${n}`) },
});
project.write('.vscode/settings.json', {
  'patchbay.askTools': numbers(10).map((n) => `mcp__server${n}__*(path:secrets/**)`),
  'patchbay.disallowedTools': numbers(40).map((n) => `mcp__server${n % 20}__tool3(sql:*word${n}*)`),
});
const history = numbers(100).map((n) => ({
  display: `Prompt ${n}: fix the "{thing}" in src/. `.repeat(4),
  pastedContents: {},
}));
const state = host.claude.write('.claude.json', {
  numStartups: 1,
  projects: Object.fromEntries(
    [project.path, ...numbers(210).map((n) => `/work/${n}`)].map((path) => [
      path,
      { history, mcpServers: {} },
    ]),
  ),
  mcpServers: Object.fromEntries(servers.slice(15)),
});

host.approveAll = true;
const core = await openCore(host);
for (const server of core.servers.all) await core.servers.start(server);
await core.close();

const program = join(host.programFolder, 'cli.cjs');
await bundleCli(host.programFolder);
// NODE_EXTRA_CA_CERTS and the like slow the start of any Node.js, which would flatter the ratios.
const env = Object.fromEntries(Object.entries(host.env).filter(([name]) => !name.startsWith('NODE_')));
const options = { env, encoding: 'utf8' } as const;
execFileSync(process.execPath, [program, 'guard', 'install', '--agent', 'copilot'], options);
const { command } = JSON.parse(new Project(host.home).read('.copilot/hooks/mcp-patchbay.json')).hooks
  .PreToolUse[0];

const direct = [process.execPath, program, 'hook'];
const installed = ['/bin/sh', '-c', command];
const running =
  ([file, ...args]: string[], payload: object, expected: RegExp) =>
  () => {
    const answer = execFileSync(file, args, { ...options, input: JSON.stringify(payload) });
    if (!expected.test(answer)) throw new Error(`The hook answered: ${answer}`);
  };
const other = payloads.copilot(project.path, 'view', { path: 'a.txt' });
const denied = payloads.copilot(project.path, 'server3-tool3', { sql: 'a word23' });
const times = await interleave(100, {
  node: running([process.execPath, '-e', '0'], other, /^$/),
  other: running(direct, other, /^$/),
  denied: running(direct, denied, /"deny"/),
  path: running(direct, payloads.claude(project.path, 'mcp__server3__tool4', { path: 'src/a.ts' }), /^$/),
  local: running(direct, payloads.local(project.path, 'mcp_title_3_tool3', { sql: 'a word23' }), /"deny"/),
  otherInstalled: running(installed, other, /^$/),
  deniedInstalled: running(installed, denied, /"deny"/),
});

const show = (label: string, time: number, atMost: number) =>
  report(label, time / times.node, {
    atMost,
    detail: `${time.toFixed(1)} ms beside ${times.node.toFixed(1)} ms`,
  });
console.log(
  `20 listed servers, 100 rules, and a .claude.json of ${(statSync(state).size / 1e6).toFixed(1)} MB`,
);
show('A tool that is not MCP', times.other, 1.3);
show('The same through the installed line', times.otherInstalled, 1.3);
show("A denied argument, by Copilot's name", times.denied, 2.5);
show('The same through the installed line', times.deniedInstalled, 2.5);
show("The same by the Local harness's name", times.local, 2.5);
show("A path that no rule matches, by Claude Code's name", times.path, 2.5);
