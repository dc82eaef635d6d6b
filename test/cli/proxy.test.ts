import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, it, onTestFinished } from 'vitest';
import { TestHost } from '../support/host';
import { listen, PlainEndpoint } from '../support/http-server';
import { run } from './program';

/** The proxy plays the server too, so that nothing is passed on. It refuses every tunnel. */
async function setUp(variables: (proxy: string) => Record<string, string>, scheme = 'http') {
  const [direct, proxied] = [new PlainEndpoint(), new PlainEndpoint()];
  const tunnels: unknown[] = [];
  const proxyServer = createServer().on('connect', (request, socket) => {
    tunnels.push(request.url);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  const [target, proxy] = await Promise.all([listen(direct.handle), listen(proxied.handle, 0, proxyServer)]);
  onTestFinished(async () => void (await Promise.all([target.close(), proxy.close()])));
  const host = new TestHost();
  for (const name of Object.keys(host.env)) if (/_proxy$/i.test(name)) host.env[name] = undefined;
  Object.assign(host.env, variables(`127.0.0.1:${proxy.port}`));
  host.project.servers({ srv: { type: 'http', url: `${scheme}://127.0.0.1:${target.port}/mcp` } });
  const call = () => run(host, ['call', '--trust', 'mcp__srv__echo']);
  return { call, direct, proxied, tunnels, target, proxy, proxyServer };
}

it.each([
  ['HTTP_PROXY', 'http://'],
  ['http_proxy', ''],
])('sends a call through %s', async (name, scheme) => {
  const { call, direct, proxied } = await setUp((proxy) => ({ [name]: scheme + proxy }));
  expect(await call()).toMatchObject({ code: 0, stdout: '{}\n' });
  expect([proxied.calls, direct.requests]).toEqual([['echo'], []]);
});

it('goes straight to a host in NO_PROXY', async () => {
  const { call, direct, proxied } = await setUp((proxy) => ({
    HTTP_PROXY: proxy,
    NO_PROXY: 'example.com,127.0.0.1',
  }));
  expect(await call()).toMatchObject({ code: 0 });
  expect([direct.calls, proxied.requests]).toEqual([['echo'], []]);
});

it('asks HTTPS_PROXY for a tunnel, and names the proxy when it refuses', async () => {
  const { call, tunnels, target } = await setUp((proxy) => ({ HTTPS_PROXY: proxy }), 'https');
  expect((await call()).stderr).toMatch(/srv: The proxy refused the request \(403\)\. Check HTTP_PROXY/);
  expect(tunnels).toContain(`127.0.0.1:${target.port}`);
});

it('names a proxy that is down, and not the server', async () => {
  const { call, proxy, proxyServer } = await setUp((address) => ({
    HTTP_PROXY: `http://me:hunter22@${address}`,
  }));
  await once(proxyServer.close(), 'close');
  const { stderr } = await call();
  expect(stderr).toContain(`srv: The proxy 127.0.0.1:${proxy.port} cannot be reached (ECONNREFUSED).`);
  expect(stderr).not.toContain('hunter22');
});
