// Every Node.js inside the sandbox loads this first. The proxy is the only way out, and a Node.js before 22.21 or
// 24.5 ignores the variables that name it.
import http from 'node:http';
import https from 'node:https';
import { HttpsProxyAgent } from 'https-proxy-agent';
import type { Dispatcher } from 'undici';

function useProxy(proxy: string): void {
  Object.assign(http, { globalAgent: new HttpsProxyAgent(proxy) });
  Object.assign(https, { globalAgent: new HttpsProxyAgent(proxy) });

  // `fetch` takes its dispatcher from this symbol. The library is large, so it loads with the first request.
  let loading: Promise<Dispatcher> | undefined;
  const dispatch: Dispatcher['dispatch'] = (options, handler) => {
    loading ??= import('undici').then(({ EnvHttpProxyAgent }) => new EnvHttpProxyAgent());
    loading
      .then((agent) => agent.dispatch(options, handler))
      .catch((error: Error) => handler.onError?.(error));
    return true;
  };
  Object.assign(globalThis, { [Symbol.for('undici.globalDispatcher.1')]: { dispatch } });
}

const { HTTPS_PROXY: proxy } = process.env;
if (proxy && !process.allowedNodeEnvironmentFlags.has('--use-env-proxy')) useProxy(proxy);
