// Sets up one server's sandbox, and runs its proxy for as long as the server lives. The runtime keeps one sandbox
// for each process. The server gets this process's stdin and stdout, so no message passes through here.
import { spawn, type ChildProcess } from 'node:child_process';
import { constants } from 'node:os';
import { canonicalizeHost } from '@anthropic-ai/sandbox-runtime/dist/sandbox/parent-proxy.js';
import { SandboxManager } from '@anthropic-ai/sandbox-runtime/dist/sandbox/sandbox-manager.js';
import { markVariable, messageOf, removeRun, type SandboxOrder, type WrapperReport } from '../../core';
import { watchCover } from './cover';
import { copyLibrary } from './library';
import { tightened } from './mounts';
import { runtimeConfigOf } from './runtime-config';
import { startScriptOf } from './start-script';

const maxReportsPerSecond = 100;

function report(message: WrapperReport): Promise<void> {
  // The channel closes when Patchbay is killed, and then nobody is left to tell.
  return new Promise((resolve) => (process.connected ? process.send?.(message, () => resolve()) : resolve()));
}

function reportRefusedHosts(): void {
  let reports = 0;
  setInterval(() => (reports = 0), 1000).unref();
  SandboxManager.getSandboxViolationStore().subscribe((all) => {
    const [, host, port, reason] =
      /^deny network-outbound (\S+):(\d+) \((.*)\)$/.exec(all.at(-1)?.line ?? '') ?? [];
    if (host === undefined || reason === 'malformed host' || ++reports > maxReportsPerSecond) return;
    const isListed = reason !== 'host is not on the allow list';
    void report({ kind: 'refused', host: canonicalizeHost(host) ?? host, port: Number(port), isListed });
  });
}

async function start(order: SandboxOrder, stop: AbortController): Promise<ChildProcess> {
  const library = copyLibrary(order.folders.run);
  reportRefusedHosts();
  await SandboxManager.initialize(runtimeConfigOf(order, library));
  if (process.platform === 'linux')
    watchCover(order.plan, SandboxManager.getFsReadConfig().denyOnly, stop.signal, (path) => {
      stop.abort();
      void report({ kind: 'uncovered', path });
    });
  const { script, variables } = startScriptOf(order, library.preload);
  const line = await SandboxManager.wrapWithSandbox(script, 'bash', undefined, undefined, {
    commandId: 'server',
  });
  const [command = '', ...args] =
    process.platform === 'linux' ? tightened(line, order.plan) : ['/bin/sh', '-c', `exec ${line}`];
  const { PATH, [markVariable]: mark } = process.env;
  return spawn(command, args, {
    cwd: order.cwd,
    // At its first level, bash reads ~/.bashrc when its stdin is a socket.
    env: { PATH, SHLVL: '2', [markVariable]: mark, ...variables },
    stdio: ['inherit', 'inherit', 'inherit', 'pipe'],
  });
}

/** Resolves with the exit code. */
async function supervise(order: SandboxOrder, stop: AbortController): Promise<number> {
  const server = await start(order, stop);
  const kill = (): void => void server.kill('SIGKILL');
  if (stop.signal.aborted) kill();
  stop.signal.addEventListener('abort', kill);
  server.stdio[3]?.once('data', () => void report({ kind: 'started' }));
  return new Promise((resolve, reject) => {
    server.once('error', reject);
    server.once('exit', (code, signal) => resolve(code ?? 128 + constants.signals[signal ?? 'SIGKILL']));
  });
}

export async function runWrapper(): Promise<void> {
  if (!process.send) throw new Error('Only Patchbay itself runs this command.');
  const stop = new AbortController();
  for (const event of ['disconnect', 'SIGTERM', 'SIGINT', 'SIGHUP']) process.on(event, () => stop.abort());
  const order = await new Promise<SandboxOrder>((resolve) => process.once('message', resolve));
  const code = await supervise(order, stop).catch(async (error: unknown) => {
    await report({ kind: 'failed', reason: messageOf(error) });
    return 1;
  });
  stop.abort();
  await SandboxManager.reset();
  if (process.connected) process.exit(code);
  // Patchbay was killed, so its part is done here. On macOS the server's children outlive it, in this group.
  await removeRun(order.folders.run);
  process.kill(-process.pid, 'SIGKILL');
}
