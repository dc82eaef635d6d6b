import { existsSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { messageOf, systemCodeOf } from '../../errors';
import { oneLine } from '../../text';
import { Failure } from '../failure';
import type { Command } from './child';

const installers = new Map([
  ['node', 'Node.js'],
  ['npx', 'Node.js'],
  ['uv', 'uv'],
  ['uvx', 'uv'],
  ['python', 'Python'],
  ['python3', 'Python'],
  ['docker', 'Docker'],
]);

export function diagnoseSpawn(error: unknown, { command, cwd }: Command): Failure {
  if (!existsSync(cwd))
    return new Failure(`The folder ${cwd} does not exist. Create it, or correct "cwd".`, { field: ['cwd'] });
  const fail = (message: string): Failure => new Failure(message, { field: ['command'] });
  const code = systemCodeOf(error);
  if (code === 'EACCES')
    return fail(`"${command}" is not executable. Make it so, or run it through its interpreter.`);
  if (code !== 'ENOENT') return fail(`"${command}" could not be started: ${messageOf(error)}`);
  if (!/[\\/]/.test(command)) {
    return fail(
      `Command "${command}" was not found on PATH. Install ${installers.get(command) ?? 'it'}, or give the full path.`,
    );
  }
  if (existsSync(resolve(cwd, command)))
    return fail(`The interpreter on the first line of "${command}" was not found. Install it.`);
  return fail(missingPath(command, cwd));
}

function missingPath(path: string, cwd: string): string {
  return `"${path}" does not exist. ${isAbsolute(path) ? 'Correct the path.' : `A relative path starts from ${cwd}.`}`;
}

/** Lines that surround an error without naming it: stack frames, source excerpts and footers. */
const clutter =
  /^\s|^[\]{}^~]|^Node\.js v|^Traceback|^Require stack|^- |^goroutine |^note: |^npm (?:warn|notice)|^npm (?:error|ERR!) (?:A complete log|code |errno |syscall |\d*\s*$)/;

/** The line of stderr that names the error: the last line that looks like an error, or else the last line. */
export function errorLine(stderr: readonly string[]): string | undefined {
  const lines = stderr.filter((line) => line !== '' && !clutter.test(line));
  const line =
    lines.findLast((text) => /^[\w.]*(?:Error|Exception)\b[^:]*:/.test(text)) ??
    lines.find((text) => /^npm (?:error|ERR!)/.test(text)) ??
    lines.findLast((text) =>
      /error|fatal|panic|failed|cannot|can't|not found|denied|required|missing/i.test(text),
    ) ??
    lines.at(-1) ??
    stderr.findLast((text) => text.trim() !== '');
  return line === undefined ? undefined : oneLine(line, 300);
}

export function diagnoseExit(
  code: number | null,
  signal: string | null,
  stderr: readonly string[],
  { args, cwd }: Command,
): Failure {
  const ending = code === null ? `It was ended by ${signal ?? 'a signal'}` : `It exited with code ${code}`;
  const line = code === null && signal !== 'SIGABRT' ? undefined : errorLine(stderr);
  const missing = args.findIndex((arg) => {
    const path = resolve(cwd, arg);
    return (
      /^[^-@].*\.\w+$|^\.{0,2}[\\/]/.test(arg) &&
      (line?.includes(path) || line?.includes(`'${arg}'`)) &&
      !existsSync(path)
    );
  });
  const path = args[missing];
  if (path !== undefined)
    return new Failure(`${ending}: ${missingPath(path, cwd)}`, { field: ['args', missing] });
  const cause = line === undefined ? '.' : `: ${line.replace(/[.:]$/, '')}.`;
  const step =
    stderr.length > 0
      ? 'Its log has the rest.'
      : 'It printed no error; run its command in a terminal to see more.';
  return new Failure(`${ending}${cause} ${step}`, { field: ['command'] });
}
