import { textsOf, type Entry } from '../config/entries/entry';
import { portableEntry, portableValue } from './portable';

/** Single quotes stop the shell from expanding `${NAME}`, in both sh and PowerShell. */
function quote(word: string): string {
  return /^[\w./:=+-][\w./:=+@-]*$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

/** The words after the name in `claude mcp add`. Undefined when the entry needs `add-json`. */
function wordsOf(entry: Entry): string[] | undefined {
  if (entry.timeout !== undefined || entry.alwaysLoad || entry.disabled || entry.tools || entry.excludeTools)
    return undefined;
  if (textsOf(entry).some(({ text }) => text !== text.trim() || /[\r\n]/.test(text))) return undefined;
  if (entry.type === 'stdio') {
    if (entry.sandboxEnabled || entry.sandbox) return undefined;
    const env = Object.entries(entry.env);
    if (entry.cwd !== undefined || entry.envFile !== undefined || env.some(([key]) => !/^\w+$/.test(key)))
      return undefined;
    return [
      ...env.flatMap(([key, value]) => ['--env', `${key}=${value}`]),
      '--',
      entry.command,
      ...entry.args,
    ];
  }
  const { clientId, callbackPort, ...otherOAuth } = entry.oauth ?? {};
  const hasMore = entry.headersHelper !== undefined || Object.keys(otherOAuth).length > 0;
  if (hasMore || entry.type === 'ws' || !/^https?:\/\//.test(entry.url)) return undefined;
  if (clientId !== undefined && /^-|[\r\n]/.test(clientId)) return undefined;
  return [
    ...['--transport', entry.type, entry.url],
    ...Object.entries(entry.headers).flatMap(([key, value]) => ['--header', `${key}: ${value}`]),
    ...(clientId === undefined ? [] : ['--client-id', clientId]),
    ...(callbackPort === undefined ? [] : ['--callback-port', String(callbackPort)]),
  ];
}

/** The line that adds this server to Claude Code, quoted for a POSIX shell. */
export function toClaudeCommand(name: string, entry: Entry, scope: 'local' | 'project' | 'user'): string {
  const looksLikeOption = name.startsWith('-');
  const words = looksLikeOption ? undefined : wordsOf(portableEntry(entry, name));
  const line = words
    ? ['add', '--scope', scope, name, ...words]
    : [
        'add-json',
        '--scope',
        scope,
        ...(looksLikeOption ? ['--'] : []),
        name,
        JSON.stringify(portableValue(entry, name)),
      ];
  // Quote an argument that is just "claude", or `splitClaudeCommands` could take it for the start of another
  // command.
  return ['claude mcp', ...line.map((word) => (word === 'claude' ? `'${word}'` : quote(word)))].join(' ');
}
