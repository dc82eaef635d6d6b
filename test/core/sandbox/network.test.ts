import { once } from 'node:events';
import { createServer } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { programPath } from '../../../scripts/programs';
import { readWindowRecords, windowsFolderIn } from '../../../src/core/gateway/channel/window-record';
import { openWindow } from '../../cli/serve-setting';
import { installTimeout } from '../../support/python';
import { hasSandbox, hostAtHome, openSandboxed, website } from './setting';

describe.runIf(hasSandbox)('the network', () => {
  test.each([
    ['this', false],
    ['this', true],
    ['24', false],
    ['24', true],
  ])(
    'the http module of Node.js %s is refused and granted, where the client names the proxy: %s',
    async (version, namesProxy) => {
      const site = await website();
      const { call, allow } = await openSandboxed(version === '24' ? { command: programPath('node') } : {});
      expect(await call('get', { url: site.origin, namesProxy })).toContain(
        `refused it the host ${site.host}.`,
      );
      await allow();
      expect(await call('get', { url: `${site.origin}/a`, namesProxy })).toBe('hello');
      expect(site.paths).toEqual(['/a']);
    },
    installTimeout,
  );

  test('a denied host stays denied beside a grant, and is not offered', async () => {
    const [site, denied] = [await website(), await website()];
    const network = { allowedDomains: ['127.0.0.1'], deniedDomains: [denied.host] };
    const { call, server } = await openSandboxed({ sandbox: { network } });
    expect(await call('fetch', { url: site.origin })).toBe('hello');
    expect(await call('fetch', { url: denied.origin })).toContain('"deniedDomains"');
    expect(server.refusals.map(({ grant }) => grant)).toEqual([undefined]);
    expect(denied.paths).toEqual([]);
  });

  test('a connection that goes round the proxy reaches nothing', async () => {
    const site = await website();
    const { call, server } = await openSandboxed({ env: { NO_PROXY: '*', HTTP_PROXY: site.origin } });
    expect(await call('connect', { port: Number(new URL(site.origin).port) })).toMatch(/^Error/);
    expect(await call('fetch', { url: site.origin })).toMatch(/^Error/);
    expect(site.paths).toEqual([]);
    expect(server.notices).toEqual([expect.stringContaining('ignores HTTP_PROXY in the entry')]);
  });

  test("it opens no socket in a folder that it may write, nor the window's", async () => {
    const host = hostAtHome();
    const own = host.project.file('a.sock');
    const listener = createServer().listen(own);
    onTestFinished(() => void listener.close());
    await once(listener, 'listening');
    const { call, setOwn } = await openSandboxed({ sandbox: { filesystem: { allowWrite: ['.'] } } }, host);
    const window = await openWindow(host);
    const [[record, { address }]] = readWindowRecords(windowsFolderIn(window.stateFolder()!));
    await setOwn({ sandbox: { filesystem: { allowRead: ['~', record, address] } } });
    expect(await call('connect', { path: own })).toContain(`The sandbox kept it from the socket ${own}.`);
    for (const path of [own, address])
      expect(
        await call('shell', { line: `'${process.execPath}' -e 'net.connect("${path}").end()'` }),
      ).toMatch(/EPERM/);
    expect(await call('shell', { line: `cat '${record}' || true` })).toBe('');
  });
});
