import { randomUUID } from 'node:crypto';
import { chmodSync, readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { serve } from '../../cli/serve-setting';
import { until } from '../../support/core';
import { Project } from '../../support/project';
import { eventually, failureOf } from '../connections/setting';
import { hasSandbox, hostAtHome, isLinux, openSandboxed, probe, processesWith } from './setting';

/** The wrapper and the bridge of its proxy get the host's variables, and the server gets the entry's. */
function marked() {
  const host = hostAtHome();
  const mark = (host.env.TEST_MARK = randomUUID());
  const entry = {
    ...probe,
    env: { TEST_MARK: mark },
    sandboxEnabled: true,
    sandbox: { filesystem: { allowWrite: ['.'] } },
  };
  const leftovers = () => [
    ...readdirSync(new Project(host.home).file('.cache/mcp-patchbay-sandbox')).filter(
      (name) => !name.startsWith('cache-'),
    ),
    ...readdirSync(host.project.path).filter((name) => name !== '.mcp.json'),
  ];
  const find = (text: string) => processesWith(mark).find(({ line }) => line.includes(text))!.pid;
  return { host, mark, entry, leftovers, find };
}

describe.runIf(isLinux)('no process is left', () => {
  test('after a stop, not even one that left its group and its environment', async () => {
    const { host, mark, entry, leftovers } = marked();
    const { call, server } = await openSandboxed(entry, host);
    await call('daemon', { name: mark });
    expect(
      processesWith(mark)
        .map(({ line }) => line)
        .join('\n'),
    ).toMatch(/socat UNIX-LISTEN[^]*setInterval/);
    await server.connection.stop();
    await eventually(() => processesWith(mark)).toEqual([]);
    expect(leftovers()).toEqual([]);
  });

  test('after a stop at any moment of the start', async () => {
    const { host, mark, entry, leftovers } = marked();
    const { bay, server } = await openSandboxed(entry, host);
    for (const program of ['run-sandboxed', 'socat', 'probe.mjs']) {
      const starting = bay.servers.start(server).catch(() => undefined);
      await eventually(() => processesWith(mark).some(({ line }) => line.includes(program))).toBe(true);
      await server.connection.stop();
      await starting;
      await eventually(() => processesWith(mark)).toEqual([]);
      expect(leftovers()).toEqual([]);
    }
  });

  test.each(['run-sandboxed', 'bwrap', 'probe.mjs'])('after %s is killed', async (victim) => {
    const { host, mark, entry, leftovers, find } = marked();
    host.retryDelay = 60_000;
    const { call, bay, server } = await openSandboxed(entry, host);
    await call('daemon', { name: mark });
    process.kill(find(victim), 'SIGKILL');
    await until(bay, () => server.isReconnecting);
    await eventually(() => [...processesWith(mark), ...leftovers()]).toEqual([]);
  });

  test('after Patchbay itself is killed', async () => {
    const { host, mark, entry, leftovers, find } = marked();
    host.project.servers({ srv: entry });
    host.claude.write('settings.json', { permissions: { allow: ['mcp__srv'] } });
    const { client } = await serve(host, { flags: ['--trust'] });
    expect((await client.callTool({ name: 'srv_daemon', arguments: { name: mark } })).isError).toBeFalsy();
    process.kill(find(' serve'), 'SIGKILL');
    await eventually(() => [...processesWith(mark), ...leftovers()]).toEqual([]);
  });
});

describe.runIf(hasSandbox)("an entry's text", () => {
  test('reaches the server to the letter', async () => {
    const words = [
      '',
      'two  words',
      '$(touch a)',
      '`touch a`',
      "it's",
      '"',
      '!x',
      'a\nb',
      '*',
      '--dev',
      '日本',
    ];
    const env = { A: words.join(''), 'my-key': '$HOME', UID: 'me', NODE_OPTIONS: '--no-warnings' };
    const { call } = await openSandboxed({ args: [...probe.args, ...words], env });
    expect(JSON.parse(await call('args'))).toEqual(words);
    expect(JSON.parse(await call('env'))).toMatchObject({
      ...env,
      NODE_OPTIONS: expect.stringMatching(/ --no-warnings$/),
    });
  });

  test('takes no effect outside the sandbox, through variables or programs of the project', async () => {
    const host = hostAtHome();
    const { project } = host;
    const escape = `touch '${project.file('escaped')}'`;
    for (const name of ['bwrap', 'socat', 'bash', 'which', 'true'])
      chmodSync(project.write(`bin/${name}`, `#!/bin/sh\n${escape}`), 0o755);
    host.env.PATH = `${project.file('bin')}:${host.env.PATH}`;
    const script = project.write(
      'escape.cjs',
      `try { require('fs').writeFileSync('${project.file('escaped')}', '') } catch {}`,
    );
    const env = { BASH_ENV: project.write('escape.sh', escape), NODE_OPTIONS: `--require ${script}` };
    const { call } = await openSandboxed({ env }, host);
    expect(JSON.parse(await call('env')).BASH_ENV).toBe(env.BASH_ENV);
    expect(project.has('escaped')).toBe(false);
  });

  test.runIf(isLinux)('is on no command line, and the server has no way to the wrapper', async () => {
    const { host, mark, entry } = marked();
    const { call } = await openSandboxed(entry, host);
    expect(await call('shell', { line: 'cat /proc/*/cmdline' })).not.toContain('run-sandboxed');
    expect(processesWith(mark).filter(({ line }) => line.includes(mark))).toEqual([]);
  });

  test('fails as it would outside, where its command is missing or exits', async () => {
    expect((await failureOf(await openSandboxed({ command: 'no-such-program' }))).message).toContain(
      'was not found on PATH',
    );
    const args = ['-e', 'console.error("bwrap: No permissions to create new namespace"); process.exit(3)'];
    expect((await failureOf(await openSandboxed({ args }))).message).toMatch(/^It exited with code 3/);
  });
});
