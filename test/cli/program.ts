import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { beforeAll, onTestFinished } from 'vitest';
import { bundleCli } from '../../scripts/bundles.mjs';
import type { TestHost } from '../support/host';

export const bundle = join(process.env.HOME!, 'cli.cjs');

beforeAll(async () => {
  await bundleCli(process.env.HOME!);
});

/** Starts a program in the host's project, with the host's home, in a process group of its own. */
export function start(host: TestHost, command: string, args: string[]) {
  const child = spawn(command, args, { cwd: host.project.path, env: host.env, detached: true });
  onTestFinished(() => void child.kill());
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  const ended = once(child, 'close').then(([code]) => ({ code, ...output }));
  const shown = async (text: string) => {
    while (!output.stdout.includes(text)) await once(child.stdout, 'data');
  };
  return { child, ended, shown };
}

/** Runs the real program to its end, with no terminal. */
export function run(host: TestHost, args: string[], input = '') {
  const { child, ended } = start(host, process.execPath, [bundle, ...args]);
  child.stdin.end(input);
  return ended;
}

/** Starts the real program on a terminal, which util-linux's `script` provides. */
export function startOnTerminal(host: TestHost, args: string[]) {
  const line = [process.execPath, bundle, ...args].map((word) => `'${word}'`).join(' ');
  return start(host, 'script', ['--quiet', '--return', '--command', `exec ${line}`, '/dev/null']);
}
