import { execFile } from 'node:child_process';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { errorKindOf, systemCodeOf } from '../../errors';
import { log } from '../../log';

/**
 * An environment variable with a unique value, the mark, for each start of a server. Its descendants inherit the
 * mark, which identifies them more safely than a pid that may have been reused.
 */
export const markVariable = 'PATCHBAY_PROCESS';

/** What identifies the processes of one start of a server. */
export interface ProcessTree {
  mark: string;
  pid: number;
  startedAt: number;
}

export interface WindowsProcess {
  pid: number;
  parent: number;
  startedAt: number;
}

const graceMilliseconds = 1000;

async function output(command: string, args: string[]): Promise<string[]> {
  const { stdout } = await promisify(execFile)(command, args, {
    maxBuffer: 256 * 1024 * 1024,
    windowsHide: true,
  });
  return stdout.split('\n');
}

async function findOnLinux({ mark }: ProcessTree): Promise<number[]> {
  const pids = (await readdir('/proc')).map(Number).filter(Number.isInteger);
  const environments = await Promise.all(
    // eslint-disable-next-line no-restricted-syntax -- Every scan meets processes that have ended or belong to other users.
    pids.map((pid) => readFile(`/proc/${pid}/environ`).catch(() => undefined)),
  );
  return pids.filter((_, index) => environments[index]?.includes(`${markVariable}=${mark}`));
}

async function findOnMac({ mark }: ProcessTree): Promise<number[]> {
  const lines = await output('/bin/ps', ['-axEww', '-o', 'pid=,command=']);
  return lines.filter((line) => line.includes(`${markVariable}=${mark}`)).map((line) => parseInt(line));
}

async function findOnWindows(tree: ProcessTree): Promise<number[]> {
  const powershell = join(
    process.env.SystemRoot ?? 'C:\\Windows',
    'System32/WindowsPowerShell/v1.0/powershell.exe',
  );
  const script =
    'Get-CimInstance Win32_Process | Where-Object CreationDate | ForEach-Object ' +
    "{ ($_.ProcessId, $_.ParentProcessId, ([DateTimeOffset]$_.CreationDate).ToUnixTimeMilliseconds()) -join ' ' }";
  const lines = await output(powershell, ['-NoProfile', '-NonInteractive', '-Command', script]);
  const processes = lines.map((line) => {
    const [pid = NaN, parent = NaN, startedAt = NaN] = line.trim().split(' ').map(Number);
    return { pid, parent, startedAt };
  });
  return membersOnWindows(tree, processes);
}

/**
 * Windows does not expose a process's environment, so a process is identified by its pid and start time. A child
 * whose parent is gone counts only if it started soon after the server, before the pid could have been reused.
 */
export function membersOnWindows(tree: ProcessTree, all: readonly WindowsProcess[]): number[] {
  const beganWithin = ({ startedAt }: WindowsProcess, milliseconds: number): boolean =>
    startedAt >= tree.startedAt - 1000 && startedAt <= tree.startedAt + milliseconds;
  const holder = all.find(({ pid }) => pid === tree.pid);
  const isOrphan = (found: WindowsProcess): boolean =>
    found.parent === tree.pid &&
    beganWithin(found, 30_000) &&
    found.startedAt < (holder?.startedAt ?? Infinity);
  const members = new Set(holder && beganWithin(holder, 1000) ? [holder] : all.filter(isOrphan));
  for (const member of members) {
    for (const child of all)
      if (child.parent === member.pid && child.startedAt >= member.startedAt) members.add(child);
  }
  return [...members].map(({ pid }) => pid);
}

/** Sends a signal, and tells whether there was anything to receive it. A negative pid names a process group. */
export function signalProcess(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch (error) {
    if (systemCodeOf(error) !== 'ESRCH') log.debug(`Process ${pid} cannot be signalled`, error);
    return false;
  }
}

/** Asks every process of the tree to end, and kills those that have not after a second. */
export async function endProcessTree(tree: ProcessTree): Promise<void> {
  const finder =
    process.platform === 'win32' ? findOnWindows : process.platform === 'linux' ? findOnLinux : findOnMac;
  const find = (): Promise<number[]> =>
    finder(tree).catch((error: unknown) => {
      // The message can quote the process list, with the environments of other programs.
      log.warn(
        `The children of process ${tree.pid} cannot be listed, and may keep running`,
        errorKindOf(error),
      );
      return [];
    });
  for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
    let pids = await find();
    if (pids.length === 0) return;
    for (const pid of pids) signalProcess(pid, signal);
    for (const deadline = Date.now() + graceMilliseconds; pids.length > 0 && Date.now() < deadline;) {
      await delay(20);
      pids = pids.filter((pid) => signalProcess(pid, 0));
    }
  }
}
