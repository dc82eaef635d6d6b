// In the editor, VS Code applies the proxy settings to `fetch`. Node's own `fetch` ignores the usual variables.

import { Failure, isObject } from '../core';

type Proxies = Record<'httpProxy' | 'httpsProxy', string | undefined>;

/** As curl reads it: the name in lower case first, and with or without a scheme. */
function proxyIn(name: string): string | undefined {
  const value = [name.toLowerCase(), name].map((each) => process.env[each]?.trim()).find(Boolean);
  return value && (value.includes('://') ? value : `http://${value}`);
}

/** Without this, a proxy that is down would be reported as the server. */
function blameProxy(error: unknown, proxies: string[]): unknown {
  for (let cause = error; isObject(cause); cause = cause.cause) {
    const { hostname, port, code, message } = cause;
    const step = "Check HTTP_PROXY and HTTPS_PROXY, or add the server's host to NO_PROXY.";
    const status = /^Proxy [\w ]+ \((\d+)\)/.exec(String(message))?.[1];
    if (status !== undefined) return new Failure(`The proxy refused the request (${status}). ${step}`);
    const proxy = proxies
      .map((each) => new URL(each))
      .find((url) => url.hostname === hostname || url.port === String(port));
    if (proxy) return new Failure(`The proxy ${proxy.host} cannot be reached (${String(code)}). ${step}`);
  }
  return error;
}

async function loadFetch(proxies: Proxies): Promise<typeof fetch> {
  const urls = Object.values(proxies).filter((url) => url !== undefined);
  if (!urls.every((url) => /^https?:/i.test(url) && URL.canParse(url)))
    throw new Failure(
      'HTTP_PROXY or HTTPS_PROXY is not an http:// or https:// address. Correct it, or unset it.',
    );
  const { EnvHttpProxyAgent, install, setGlobalDispatcher } = await import('undici');
  // The library's `fetch` comes with its own `Response` and `Headers`, and the SDK tests for those classes.
  install();
  setGlobalDispatcher(new EnvHttpProxyAgent({ ...proxies, proxyTunnel: false }));
  const { fetch: proxied } = globalThis;
  return (globalThis.fetch = (input, init) =>
    proxied(input, init).catch((error: unknown) => {
      throw blameProxy(error, urls);
    }));
}

/** Makes `fetch` honour `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY`. The library loads with the first request. */
export function honourProxyVariables(): void {
  const proxies = { httpProxy: proxyIn('HTTP_PROXY'), httpsProxy: proxyIn('HTTPS_PROXY') };
  if (!proxies.httpProxy && !proxies.httpsProxy) return;
  let loading: Promise<typeof fetch> | undefined;
  globalThis.fetch = async (input, init) => (await (loading ??= loadFetch(proxies)))(input, init);
}
