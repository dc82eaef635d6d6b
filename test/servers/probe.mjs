// Does what it is told to files, hosts and processes, so that a test can see what the sandbox lets through.
import { execSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';

const server = new McpServer({ name: 'probe', version: '1.0.0' });
const tool = (name, input, run) =>
  server.registerTool(name, { inputSchema: input }, async (args) => ({
    content: [{ type: 'text', text: String((await run(args)) ?? 'done') }],
  }));
const [path, url] = [z.string(), z.string()];

/** As axios does. */
function viaProxy(url) {
  const { username, password } = new URL(process.env.HTTP_PROXY);
  const credentials = btoa(`${decodeURIComponent(username)}:${password}`);
  return {
    path: url,
    auth: undefined,
    headers: { host: new URL(url).host, 'proxy-authorization': `Basic ${credentials}` },
  };
}

tool('read', { path }, ({ path }) => readFileSync(path, 'utf8'));
tool('write', { path, text: z.string().default('written') }, ({ path, text }) => writeFileSync(path, text));
tool('mkdir', { path, recursive: z.boolean().default(false) }, ({ path, recursive }) =>
  mkdirSync(path, { recursive }),
);
tool('fetch', { url }, async ({ url }) => (await fetch(url)).text());
tool('get', { url, namesProxy: z.boolean().default(false) }, async ({ url, namesProxy }) => {
  const request = namesProxy ? http.get(process.env.HTTP_PROXY, viaProxy(url)) : http.get(url);
  const [response] = await once(request, 'response');
  if (response.statusCode !== 200) throw new Error(`Status ${response.statusCode}`);
  return text(response);
});
tool('connect', { path: path.optional(), port: z.number().optional() }, async (address) => {
  const socket = connect({ ...address, host: '127.0.0.1' });
  await once(socket, 'connect');
  socket.destroy();
});
tool('env', {}, () => JSON.stringify(process.env));
tool('args', {}, () => JSON.stringify(process.argv.slice(2)));
tool('shell', { line: z.string() }, ({ line }) => execSync(line, { encoding: 'utf8', stdio: 'pipe' }));
// It leaves the process group, drops its environment and ignores SIGTERM.
tool('daemon', { name: z.string() }, async ({ name }) => {
  const code = 'process.on("SIGTERM", () => {}); setInterval(() => {}, 1000); console.log()';
  const child = spawn(process.execPath, ['-e', code, name], { detached: true, env: {} });
  await once(child.stdout, 'data');
});

await server.connect(new StdioServerTransport());
