import type { Entry } from './entry';

const program = /(?:^|[\\/])mcp-patchbay(?:@[^\\/]*|\.cmd)?$/;

/** Whether the entry plainly runs `mcp-patchbay serve`. Behind any other command, `serve` itself refuses us. */
export function startsGateway(entry: Entry | undefined): boolean {
  if (entry?.type !== 'stdio') return false;
  const words = [entry.command, ...entry.args];
  return words.some((word, index) => program.test(word) && words[index + 1] === 'serve');
}
