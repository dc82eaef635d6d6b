// Two things that the runtime's mounts leave open on Linux, closed by adding to its arguments for bubblewrap.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { SandboxOrder } from '../../core';

type Plan = SandboxOrder['plan'];

/**
 * A mount that hides a file falls away when the file is replaced, as Claude Code does with `.claude.json` all the
 * time. So the server gets a home folder of its own, into which all that it may see is mounted.
 */
function homeMounts({ home, hidden }: Plan): string[] {
  if (home === '/' || !existsSync(home)) return [];
  const mounts = readdirSync(home, { withFileTypes: true }).flatMap((entry) => {
    const path = join(home, entry.name);
    if (entry.isSymbolicLink()) return ['--symlink', readlinkSync(path), path];
    return hidden.includes(path) ? [] : ['--ro-bind-try', path, path];
  });
  return ['--tmpfs', home, ...mounts];
}

/** The runtime's line for a shell, as a command and its arguments. */
export function tightened(line: string, plan: Plan): string[] {
  const printed = execFileSync('/bin/sh', ['-c', `printf '%s\\0' ${line}`], { encoding: 'utf8' });
  const words = printed.split('\0').slice(0, -1);
  const start = words.findIndex((word, at) => word === '--ro-bind' && words[at + 1] === '/') + 3;
  const end = words.indexOf('--dev');
  if (start < 3 || end < start) throw new Error('It has too many paths to cover. Grant narrower folders');
  const mounts = [...homeMounts(plan), ...words.slice(start, end)];
  // What is written to a folder that hides another would be lost in silence.
  const hiding = new Set(mounts.filter((_, at) => mounts[at - 1] === '--tmpfs'));
  const readOnly = [...hiding].flatMap((folder) => ['--remount-ro', folder]);
  return [...words.slice(0, start), ...mounts, ...readOnly, ...words.slice(end)];
}
