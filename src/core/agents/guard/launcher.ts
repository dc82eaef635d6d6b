// The script through which agents run Patchbay, and the line that starts it. Only the script names a Node.js and a
// build, so an update never has to touch an agent's files.
import { posix, win32 } from 'node:path';
import { stringsOf, valueAt } from '../../json';

export interface Launch {
  stateFolder: string;
  /** The command line's main file. */
  program: string;
  /** Programs that can act as Node.js, best first. */
  runtimes: readonly string[];
}

const remark =
  'Written by MCP Patchbay. It runs the command line with the first Node.js that is still there.';

const forSh = (text: string): string => `'${text.replaceAll("'", String.raw`'\''`)}'`;
const forPowerShell = (text: string): string => `'${text.replace(/['\u2018-\u201b]/g, '$&$&')}'`;
const forCmd = (text: string): string => `"${text.replaceAll('%', '%%')}"`;

export function launcherIn(programFolder: string, platform = process.platform): string {
  return platform === 'win32'
    ? win32.join(programFolder, 'mcp-patchbay.cmd')
    : posix.join(programFolder, 'mcp-patchbay');
}

/** The agent's environment may be a repository's choice, so it cannot move the state or load code. */
export function launcherText(
  { stateFolder, program, runtimes }: Launch,
  platform = process.platform,
): string {
  if (platform === 'win32') {
    return [
      '@echo off',
      `rem ${remark}`,
      'chcp 65001 >nul <nul',
      'setlocal',
      'set "NODE_OPTIONS="',
      'set "ELECTRON_RUN_AS_NODE=1"',
      `set ${forCmd(`PATCHBAY_HOME=${stateFolder}`)}`,
      'set "PATCHBAY_NODE="',
      ...runtimes
        .toReversed()
        .map((path) => `if exist ${forCmd(path)} set ${forCmd(`PATCHBAY_NODE=${path}`)}`),
      'if not defined PATCHBAY_NODE exit /b 1',
      `"%PATCHBAY_NODE%" ${forCmd(program)} %*`,
      '',
    ].join('\r\n');
  }
  return [
    '#!/bin/sh',
    `# ${remark}`,
    'unset NODE_OPTIONS',
    `export ELECTRON_RUN_AS_NODE=1 PATCHBAY_HOME=${forSh(stateFolder)}`,
    `for node in ${runtimes.map(forSh).join(' ')}; do`,
    `  [ -x "$node" ] && exec "$node" ${forSh(program)} "$@"`,
    'done',
    'exit 1',
    '',
  ].join('\n');
}

/** It always succeeds. Copilot denies a tool whose hook fails, and a Patchbay that is gone must not stop an agent. */
export function hookCommand(launcher: string, platform = process.platform): string {
  return platform === 'win32'
    ? `try { & ${forPowerShell(launcher)} hook 2>$null } catch {}; exit 0`
    : `/bin/sh ${forSh(launcher)} hook 2>/dev/null || true`;
}

/** Whether some release wrote this line, for whatever folder. */
export function isHookCommand(command: unknown): boolean {
  return typeof command === 'string' && /[\\/]program[\\/]mcp-patchbay(?:\.cmd)?' hook\b/.test(command);
}

/** An entry's way to the gateway. The folder of the state may forbid running its files directly. */
export function serveCommand(
  launcher: string,
  flags: readonly string[],
  platform = process.platform,
): { command: string; args: string[] } {
  const args = [launcher, 'serve', ...flags];
  return platform === 'win32'
    ? { command: 'cmd.exe', args: ['/d', '/c', ...args] }
    : { command: '/bin/sh', args };
}

/** Whether some release wrote this entry, for whatever folder. */
export function isServeEntry(entry: unknown): boolean {
  return stringsOf(valueAt(entry, ['args'])).some((word) =>
    /[\\/]program[\\/]mcp-patchbay(?:\.cmd)?$/.test(word),
  );
}

/** How agents run the hook's line. */
export function shellFor(command: string, platform = process.platform): [program: string, args: string[]] {
  return platform === 'win32'
    ? ['powershell.exe', ['-NoProfile', '-NonInteractive', '-Command', command]]
    : ['/bin/sh', ['-c', command]];
}
