import { resolve } from 'node:path';
import type { FieldPath, StdioEntry } from '../../config/entries/entry';
import { spanOf } from '../../config/entries/parse';
import { packageOf, programCall, workingFolder } from '../command-parts';
import { quoted } from '../problem';
import type { LintedServer } from '../server';

/** Programs that read their script from this machine. The arguments of `docker` or `ssh` name paths elsewhere. */
const interpreters =
  /^(?:node|tsx|ts-node|bun|deno|npx|npm|pnpm|python[\d.]*|py|uv|ruby|php|java|dotnet|(?:ba|z)?sh|pwsh|powershell)$/;
const script =
  /^[^-\s][^\s:=]*\.(?:[cm]?[jt]s|py|rb|php|sh|ps1|jar|dll)$|^(?:[A-Za-z]:|\.{0,2})[\\/].*\.(?:[cm]?[jt]s|py|jar|dll)$/;
const folderFlags = new Set(['--directory', '--cwd', '--prefix']);

export function checkPaths(server: LintedServer): void {
  const { entry } = server;
  if (entry?.type !== 'stdio' || !server.active) return;
  const { places, loaded } = server.file.context;
  const base = loaded ? places.folder : places.fileFolder;
  if (entry.cwd !== undefined) exists(server, 'folder', entry.cwd, base, ['cwd']);
  if (entry.envFile !== undefined) exists(server, 'file', entry.envFile, base, ['envFile']);
  const cwd = workingFolder(server, entry);
  if (cwd !== undefined) checkArguments(server, entry, cwd);
}

function checkArguments(server: LintedServer, entry: StdioEntry, cwd: string): void {
  const { program, start } = programCall(entry);
  if (!interpreters.test(program)) return;
  const fetched = packageOf(entry);
  if (fetched?.name.startsWith('@modelcontextprotocol/server-filesystem')) {
    for (const [index, arg] of entry.args.entries())
      if (index > fetched.index && !arg.startsWith('-')) exists(server, 'folder', arg, cwd, ['args', index]);
    return;
  }
  if (fetched && !/^(?:tsx|ts-node)(?:@|$)/.test(fetched.name)) return;
  let folder = cwd;
  for (let index = start; index < entry.args.length; index++) {
    const arg = entry.args[index] ?? '';
    // Arguments after a module or a script belong to the server, and are not checked.
    if (arg === '-m' || arg === '-c' || arg === '-e' || arg.startsWith('--directory=')) return;
    if (folderFlags.has(entry.args[index - 1] ?? '')) {
      if (!exists(server, 'folder', arg, folder, ['args', index])) return;
      folder = resolve(folder, server.expand(arg) ?? arg);
    } else if (script.test(server.expand(arg) ?? '')) {
      exists(server, 'file', arg, folder, ['args', index]);
      return;
    }
  }
}

/** Whether the path is known to exist. A path that is known to be missing is reported. */
function exists(
  server: LintedServer,
  kind: 'file' | 'folder',
  written: string,
  base: string,
  field: FieldPath,
): boolean {
  const path = server.expand(written);
  if (path === undefined || server.values.some(({ explained, text }) => explained && text === written))
    return false;
  const found = server.file.context.machine.kindOf(path, base);
  if (found !== 'missing') return found !== 'unknown';
  server.report({
    code: 'path.not-found',
    severity: 'warning',
    message: `The ${kind} ${quoted(written)} does not exist. Create it, or correct the path.`,
    at: spanOf(server.parsed, field),
  });
  return false;
}
