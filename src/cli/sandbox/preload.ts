// Every Node.js inside the sandbox loads this first.
import http from 'node:http';
import https from 'node:https';
import { connect, Server, type Socket } from 'node:net';
import { HttpsProxyAgent } from 'https-proxy-agent';
import type { Dispatcher } from 'undici';

/** Some clients, such as axios, address the proxy themselves. */
class TunnelAgent extends HttpsProxyAgent<string> {
  override connect(...[request, options]: Parameters<HttpsProxyAgent<string>['connect']>): Promise<Socket> {
    const { host, port } = options;
    const isToProxy = `${String(host)}:${port}` === this.proxy.host;
    return isToProxy ? Promise.resolve(connect({ host, port })) : super.connect(request, options);
  }
}

/** The proxy is the only way out, and a Node.js before 22.21 or 24.5 ignores the variables that name it. */
function useProxy(proxy: string): void {
  Object.assign(http, { globalAgent: new TunnelAgent(proxy) });
  Object.assign(https, { globalAgent: new TunnelAgent(proxy) });

  // `fetch` takes its dispatcher from this symbol. The library is large, so it loads with the first request.
  let loading: Promise<Dispatcher> | undefined;
  const dispatch = (
    options: Dispatcher.DispatchOptions,
    handler: { onError(error: unknown): void },
  ): boolean => {
    loading ??= import('undici').then(({ EnvHttpProxyAgent }) => new EnvHttpProxyAgent());
    loading
      .then((agent) => agent.dispatch(options, handler))
      .catch((error: unknown) => handler.onError(error));
    return true;
  };
  Object.assign(globalThis, { [Symbol.for('undici.globalDispatcher.1')]: { dispatch } });
}

/** `tsx` exits if it cannot listen on a Unix socket, though it uses that only to watch files and pass on signals. */
function spareTsxItsSocket(): void {
  Server.prototype.listen = new Proxy(Reflect.get(Server.prototype, 'listen'), {
    apply(listen, server: Server, args: unknown[]): unknown {
      const [path, onListening] = args;
      const isForTsx = typeof path === 'string' && /\/tsx-[^/]+\/\d+\.pipe$/.test(path);
      if (!isForTsx || typeof onListening !== 'function') return Reflect.apply(listen, server, args);
      process.nextTick(onListening);
      return server;
    },
  });
}

spareTsxItsSocket();
const { HTTPS_PROXY: proxy } = process.env;
if (proxy && !process.allowedNodeEnvironmentFlags.has('--use-env-proxy')) useProxy(proxy);
