import { once } from 'node:events';
import { createServer } from 'node:http';

export interface Callback {
  url: string;
  /** Resolves with the query parameters of the first request that carries this `state`. Other requests get a 400. */
  answer(state: string): Promise<URLSearchParams>;
  close(): void;
}

export function isLoopback(hostname: string): boolean {
  return ['localhost', '127.0.0.1', '[::1]'].includes(hostname) || hostname.endsWith('.localhost');
}

/** Listens on loopback for the browser's return from the authorization server. */
export async function listenForCallback(port: number | undefined): Promise<Callback> {
  let expected: { state: string; resolve: (answer: URLSearchParams) => void } | undefined;
  const server = createServer((request, response) => {
    const answer = new URLSearchParams(request.url?.split('?')[1]);
    const headers = { 'content-type': 'text/plain; charset=utf-8', connection: 'close' };
    if (expected === undefined || answer.get('state') !== expected.state) {
      response.writeHead(400, headers).end('This is not the sign-in that MCP Patchbay is waiting for.');
      return;
    }
    response.writeHead(200, headers).end('You can close this page and go back to the editor.');
    expected.resolve(answer);
  });
  await once(server.listen(port ?? 0, '127.0.0.1'), 'listening').catch((cause: unknown) => {
    throw new Error(
      `Port ${port ?? 0} is not free for the sign-in. Close what uses it, or change "callbackPort".`,
      { cause },
    );
  });
  const address = server.address();
  return {
    url: `http://localhost:${typeof address === 'object' && address ? address.port : 0}/callback`,
    answer: (state) => new Promise((resolve) => (expected = { state, resolve })),
    close: () => server.close(),
  };
}
