import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { createServer } from 'node:https';
import { describe, expect, it, onTestFinished } from 'vitest';
import { callText } from '../../support/core';
import { listen, sendJson, type Handler } from '../../support/http-server';
import { failureOf, isAlive, openHttp, openPlain, openWith, serve, trustingHost } from './setting';

const node = process.execPath;
const failing = async (entry: object, host = trustingHost()) => failureOf(await openWith(host, entry));
const says = (text: string | RegExp, ...field: (string | number)[]) => ({
  message: typeof text === 'string' ? expect.stringContaining(text) : expect.stringMatching(text),
  field,
});

describe('a process that does not start', () => {
  it('has a command that is not on PATH', async () => {
    const host = trustingHost();
    host.env.PATH = host.project.path;
    expect(await failing({ command: 'npx' }, host)).toEqual({
      message: 'Command "npx" was not found on PATH. Install Node.js, or give the full path.',
      field: ['command'],
    });
  });

  it('has a wrong relative path as its command, as an argument or as its folder', async () => {
    const host = trustingHost();
    const from = `does not exist. A relative path starts from ${host.project.path}.`;
    expect(await failing({ command: './bin/server' }, host)).toEqual(
      says(`"./bin/server" ${from}`, 'command'),
    );
    expect(await failing({ command: node, args: ['--no-warnings', 'dist/index.js'] }, host)).toEqual(
      says(`"dist/index.js" ${from}`, 'args', 1),
    );
    expect(await failing({ command: node, cwd: 'nowhere' }, host)).toEqual(
      says('nowhere does not exist', 'cwd'),
    );
    expect(await failing({ command: node, envFile: '.env' }, host)).toEqual(
      says('.env cannot be read', 'envFile'),
    );
  });

  it.skipIf(process.platform === 'win32')('is not executable, or lacks its interpreter', async () => {
    const host = trustingHost();
    const path = host.project.write('run', '#!/no/such/interpreter\n');
    expect(await failing({ command: './run' }, host)).toEqual(says('is not executable', 'command'));
    chmodSync(path, 0o755);
    expect(await failing({ command: './run' }, host)).toEqual(
      says('The interpreter on the first line', 'command'),
    );
  });

  it('exits, and the line that names the error is quoted without its stack', async () => {
    const host = trustingHost();
    host.project.write(
      'server.js',
      "console.error('Starting up');\nthrow new TypeError('port must be a number');",
    );
    expect(await failing({ command: node, args: ['server.js'] }, host)).toEqual({
      message: 'It exited with code 1: TypeError: port must be a number. Its log has the rest.',
      field: ['command'],
    });
  });

  it.each([
    [
      'Traceback (most recent call last):\n  File "s.py", line 1, in <module>\n    import mcp\nModuleNotFoundError: No module named \'mcp\'\n',
      "ModuleNotFoundError: No module named 'mcp'",
    ],
    [
      'npm error code E404\nnpm error 404 Not Found - GET /nope\nnpm error 404\nnpm error A complete log of this run can be found in: x.log\n',
      'npm error 404 Not Found - GET /nope',
    ],
    ['panic: nil map\n\ngoroutine 1 [running]:\nmain.main()\n\t/src/main.go:9 +0x1d\n', 'panic: nil map'],
    ['Please provide a database URL', 'Please provide a database URL'],
  ])('exits after writing %j', async (stderr, line) => {
    expect(await failureOf(await openPlain({ stderr, exitCode: 2 }))).toEqual(
      says(`It exited with code 2: ${line}. `, 'command'),
    );
  });

  it('exits after writing its complaint to stdout', async () => {
    expect(await failureOf(await openPlain({ stdout: 'Error: API_KEY is required\n', exitCode: 1 }))).toEqual(
      says('It exited with code 1: Error: API_KEY is required. ', 'command'),
    );
  });

  it('exits without a word', async () => {
    expect(await failureOf(await openPlain({ exitCode: 0 }))).toEqual(
      says('code 0. It printed no error', 'command'),
    );
  });

  it('does not answer in time, and is ended', async () => {
    const host = trustingHost();
    host.env.MCP_TIMEOUT = '1500';
    const setting = await openPlain({ silent: ['initialize'] }, {}, host);
    expect(await failureOf(setting)).toEqual(says(/within 1.5 s of starting.*MCP_TIMEOUT/, 'command'));
    expect(host.project.starts('srv').filter(isAlive)).toEqual([]);
  });

  it('cannot list its tools, and is ended', async () => {
    const setting = await openPlain({ broken: ['tools/list'] });
    expect(await failureOf(setting)).toEqual(says(/Its tools could not be listed: .*The database is away/));
    expect(setting.project.starts('srv').filter(isAlive)).toEqual([]);
  });
});

describe.each(['http', 'sse', undefined])('a remote server of type %s', (type) => {
  const answering = async (handler: Handler, fields = {}) =>
    failing({ type, url: (await serve(handler)).url, ...fields });
  const status =
    (code: number, body = '', headers = {}): Handler =>
    (_request, response) =>
      response.writeHead(code, headers).end(body);
  const html = { 'content-type': 'text/html' };

  it('refuses the connection', async () => {
    const { url, port, close } = await serve(status(200));
    await close();
    expect(await failing({ type, url })).toEqual(
      says(`127.0.0.1:${port} refused the connection. Start`, 'url'),
    );
  });

  it('cuts the connection', async () => {
    expect(await answering((request) => request.socket.destroy())).toEqual(
      says(/connection to .* broke/, 'url'),
    );
  });

  it('has a certificate that nobody vouches for', async () => {
    const { project } = trustingHost();
    const request =
      'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test -keyout key -out cert';
    execFileSync('openssl', request.split(' '), { cwd: project.path, stdio: 'ignore' });
    const tls = createServer({ key: project.read('key'), cert: project.read('cert') });
    const { port, close } = await listen(status(200), 0, tls);
    onTestFinished(async () => void (await close()));
    expect(await failing({ type, url: `https://127.0.0.1:${port}/mcp` })).toEqual(
      says(/TLS certificate .* was not accepted .*NODE_EXTRA_CA_CERTS/, 'url'),
    );
  });

  it('does not speak TLS', async () => {
    const url = (await serve(status(200))).url.replace('http:', 'https:');
    expect(await failing({ type, url })).toEqual(says('does not speak TLS. Try http://', 'url'));
  });

  it('answers 401 or 403', async () => {
    const headers = { Authorization: 'Bearer stale-token' };
    expect(await answering(status(401))).toEqual(says('It asks for a sign-in (401)', 'url'));
    expect(await answering(status(401), { headers })).toEqual(
      says('rejected the credentials (401)', 'headers'),
    );
    expect(await answering(status(403), { headers })).toEqual(says('denied access (403)', 'headers'));
  });

  it('answers 404 or 502', async () => {
    expect(await answering(status(404, '<h1>Lost</h1>', html))).toEqual(says('(404). Check its path', 'url'));
    expect(await answering(status(502, '<h1>Down</h1>', html))).toEqual(
      says('The server answered 502. ', 'url'),
    );
  });

  it('gives a web page', async () => {
    const page = status(200, '<html></html>', html);
    const site: Handler = (request, response) =>
      (request.method === 'GET' ? page : status(405))(request, response);
    for (const handler of [page, site])
      expect(await answering(handler)).toEqual(says('gives a web page, not MCP', 'url'));
  });

  it('gives JSON that is not MCP', async () => {
    expect(await answering((_request, response) => sendJson(response, 200, { ok: true }))).toEqual(
      says(/^This URL does not answer as an MCP server\. Use/, 'url'),
    );
  });

  it("redirects to another origin, which never sees the entry's headers", async () => {
    let reached = 0;
    const other = await serve((_request, response) => response.end(String(++reached)));
    expect(
      await answering(status(307, '', { location: other.url }), { headers: { 'X-Key': 'private' } }),
    ).toEqual(says(other.url, 'url'));
    expect(reached).toBe(0);
  });

  it('does not answer in time', async () => {
    const host = trustingHost();
    host.env.MCP_TIMEOUT = '200';
    const { url } = await serve(() => undefined);
    expect(await failing({ type, url }, host)).toEqual(says('did not answer within 0.2 s', 'url'));
  });
});

it('names a url or a header that its variable has spoilt', async () => {
  const host = trustingHost();
  host.env.SPOILT = 'two\nlines';
  expect(await failing({ type: 'http', url: '${SPOILT}' }, host)).toEqual(says('is not an http://', 'url'));
  expect(await failureOf(await openHttp({}, { headers: { 'X-Team': '${SPOILT}' } }, host))).toEqual(
    says('holds a character that HTTP forbids', 'headers', 'X-Team'),
  );
});

it('gives the status of a call that the server fails, without its page', async () => {
  const { bay, server, endpoint } = await openHttp();
  await bay.servers.start(server);
  endpoint.intercept = (_request, response) => Boolean(response.writeHead(503).end('<html>Busy</html>'));
  await expect(callText(bay, 'mcp__srv__echo')).rejects.toThrow('srv: The server answered 503. ');
  expect(server.status).toBe('connected');
});
