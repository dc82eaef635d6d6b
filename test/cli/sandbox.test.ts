import { readdirSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import which from 'which';
import { hasSandbox, hostAtHome, isLinux, probe, website } from '../core/sandbox/setting';
import { open } from '../support/core';
import { Project } from '../support/project';
import { bundle, run, start } from './program';
import { openWindow, serve } from './serve-setting';

function setUp(fields: object = { sandboxEnabled: true }) {
  const host = hostAtHome();
  host.project.servers({ srv: { ...probe, ...fields } });
  host.claude.write('settings.json', { permissions: { allow: ['mcp__srv'] } });
  return host;
}

const write = ['call', '--trust', 'mcp__srv__write', '{ "path": "a.txt" }'];
const refusal = /The sandbox kept it from writing .*a\.txt/;

describe.runIf(hasSandbox)('the sandbox holds', () => {
  test('on the command line', async () => {
    const host = setUp();
    expect(await run(host, write)).toMatchObject({ code: 1, stdout: expect.stringMatching(refusal) });
    expect(host.project.has('a.txt')).toBe(false);
    host.project.servers({ srv: probe });
    expect((await run(host, write)).code).toBe(0);
  });

  test("there with the user's own setting and its grants, after the window has closed", async () => {
    const host = setUp({});
    const site = await website();
    host.userSettings.sandbox = {
      srv: { sandboxEnabled: true, sandbox: { network: { allowedDomains: [site.host] } } },
    };
    await (await open(host)).close();
    expect((await run(host, write)).stdout).toMatch(refusal);
    const fetched = await run(host, [
      'call',
      '--trust',
      'mcp__srv__fetch',
      JSON.stringify({ url: site.origin }),
    ]);
    expect(fetched.stdout).toContain('hello');
  });

  test("there with the repository's setting", async () => {
    const host = setUp({});
    host.project.write('.vscode/settings.json', { 'patchbay.sandbox': { srv: { sandboxEnabled: true } } });
    expect((await run(host, write)).stdout).toMatch(refusal);
  });

  test.each(['alone', 'through a window'])('behind serve, %s', async (how) => {
    const host = setUp();
    const window = how === 'alone' ? undefined : await openWindow(host);
    const { client } = await serve(host, { flags: window ? [] : ['--trust'] });
    const result = await client.callTool({ name: 'srv_write', arguments: { path: 'a.txt' } });
    expect(JSON.stringify(result)).toMatch(refusal);
    expect(window?.servers.get('srv').refusals.length ?? 1).toBe(1);
    expect(host.project.has('a.txt')).toBe(false);
  });

  test('from the copy of the program that agents run, which the sandbox hides', async () => {
    const site = await website();
    const host = setUp({ sandboxEnabled: true, sandbox: { network: { allowedDomains: [site.host] } } });
    expect((await run(host, ['guard', 'install', '--agent', 'copilot'])).code).toBe(0);
    const command = new Project((await open(host)).stateFolder()).file('program/mcp-patchbay');
    const { client } = await serve(host, { entry: { command, args: ['serve', '--trust'] } });
    const result = await client.callTool({ name: 'srv_fetch', arguments: { url: site.origin } });
    expect(result.content).toEqual([{ type: 'text', text: 'hello' }]);
  });
});

describe('where the sandbox cannot run, the server does not start', () => {
  const expectRefused = (
    host: ReturnType<typeof setUp>,
    ended: { code: number; stderr: string },
    cause: RegExp,
  ) => {
    expect(ended.code).not.toBe(0);
    expect(ended.stderr).toMatch(cause);
    expect(ended.stderr).toContain('To run it without');
    expect(readdirSync(host.project.path)).toEqual(['.mcp.json']);
  };

  test.runIf(isLinux)('without bubblewrap', async () => {
    const host = setUp();
    const programs = new Project();
    for (const name of ['socat', 'bash', 'which']) symlinkSync(which.sync(name), programs.file(name));
    host.env.PATH = programs.path;
    expectRefused(host, await run(host, write), /needs bubblewrap.*sudo apt install bubblewrap"/);
  });

  test.runIf(isLinux)('where namespaces are forbidden', async () => {
    const host = setUp();
    const forbid = ['--unshare-user', '--disable-userns', '--dev-bind', '/', '/'];
    const ended = await start(host, 'bwrap', [...forbid, process.execPath, bundle, ...write]).ended;
    expectRefused(host, ended, /could not be set up.*forbids the user namespaces/);
  });

  test('for a container', async () => {
    const host = setUp({ command: 'docker', args: ['run', '-i', 'image'], sandboxEnabled: true });
    expectRefused(
      host,
      await run(host, write),
      hasSandbox ? /cannot hold a container/ : /only on Linux and macOS/,
    );
  });
});
