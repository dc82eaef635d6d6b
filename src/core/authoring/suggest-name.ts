import type { Entry, StdioEntry } from '../config/entries/entry';
import { normaliseName } from '../config/entries/names';
import { packageOf } from '../lint/command-parts';

/** Words that say nothing about which server it is. */
const filler = /^(?:mcp|servers?|modelcontextprotocol|index|main|cli|dist|build|src|bin|api|www|app)$/i;

/** The last meaningful part of a package, image or path, without its version and filler words. */
function nameIn(reference: string): string | undefined {
  const parts = reference
    .replace(/\$\{[^{}]*\}/g, '')
    .replace(/(?<=\w)(?:@|==|:)[^\\/]*$|\.\w{1,3}$/, '')
    .split(/[\\/]/);
  return parts
    .map((part) =>
      part
        .split(/[-_.@\s]+/)
        .filter((word) => word !== '' && !filler.test(word))
        .join('-'),
    )
    .findLast((part) => part !== '');
}

function nameInUrl(url: string): string | undefined {
  const host = URL.canParse(url) ? new URL(url).hostname : '';
  if (/^(?:localhost|[\d.]+|\[.*\])$/.test(host)) return 'local';
  return host
    .split('.')
    .slice(0, -1)
    .find((label) => !filler.test(label));
}

function nameInCommand(entry: StdioEntry): string | undefined {
  const fetched = packageOf(entry)?.name;
  const url = entry.args.find((arg) => /^https?:/.test(arg));
  if (url !== undefined && fetched?.startsWith('mcp-remote')) return nameInUrl(url);
  if (fetched !== undefined) return nameIn(fetched);
  const subject = /\b(?:docker|podman)\b/.test(entry.command)
    ? entry.args.find((arg) => /^\w[\w.-]*\/[\w./-]+(?::[\w.-]+)?$/.test(arg))
    : entry.args.find(
        (arg, index) => /\.(?:[cm]?[jt]s|py|jar|rb)$/.test(arg) || entry.args[index - 1] === '-m',
      );
  return nameIn(subject ?? entry.command);
}

export function suggestName(entry: Entry): string {
  const name = entry.type === 'stdio' ? nameInCommand(entry) : nameInUrl(entry.url);
  return normaliseName(name ?? 'server')
    .replace(/_{2,}/g, '_')
    .toLowerCase();
}
