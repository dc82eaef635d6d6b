import type { StdioEntry } from '../../config/entries/entry';
import { spanOf } from '../../config/entries/parse';
import { workingFolder } from '../command-parts';
import { quoted } from '../problem';
import type { LintedServer } from '../server';

const providers = new Map([
  ['npx', 'Node.js'],
  ['npm', 'Node.js'],
  ['node', 'Node.js'],
  ['uvx', 'uv'],
  ['bunx', 'Bun'],
  ['docker', 'Docker'],
  ['python', 'Python'],
  ['python3', 'Python'],
]);

export function checkCommand(server: LintedServer): void {
  const { entry } = server;
  if (entry?.type !== 'stdio' || !server.active) return;
  if (server.values.some(({ field, explained }) => explained && field === 'command')) return;
  const command = server.expand(entry.command);
  const cwd = workingFolder(server, entry);
  const path = searchPath(server, entry);
  if (command === undefined || cwd === undefined || path === undefined) return;
  const { machine } = server.file.context;
  if (machine.hasCommand(command, { path, cwd })) return;

  let cause = `was not found on PATH. Install ${providers.get(command) ?? 'it'}, or give the full path.`;
  if (/[\\/]/.test(command))
    cause =
      machine.kindOf(command, cwd) === 'missing'
        ? 'does not exist. Build or install it, or correct the path.'
        : 'is not an executable file. Check its permissions.';
  server.report({
    code: 'command.not-found',
    severity: 'warning',
    message: `The command ${quoted(entry.command)} ${cause}`,
    at: spanOf(server.parsed, ['command']),
  });
}

/** The `PATH` that the server will get. Windows spells the variable `Path`. */
function searchPath(server: LintedServer, entry: StdioEntry): string | undefined {
  const own = entry.env.PATH ?? (process.platform === 'win32' ? entry.env.Path : undefined);
  const { env } = server.file.context;
  return own === undefined ? (env.PATH ?? env.Path) : server.expand(own);
}
