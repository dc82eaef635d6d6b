import { createReadStream, readFileSync, statSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { parseEnv } from 'node:util';
import { errorKindOf } from '../../errors';
import { log } from '../../log';

const maxBytes = 1024 * 1024;

function variablesIn(content: Buffer): Record<string, string> {
  const pairs = Object.entries(parseEnv(new TextDecoder().decode(content)));
  return Object.fromEntries(pairs.map(([name, value]) => [name, String(value)]));
}

/** Undefined for a file over 1 MB. It may be a pipe, which is how some password managers supply one. */
export async function readEnvFile(path: string): Promise<Record<string, string> | undefined> {
  const content = await buffer(createReadStream(path, { end: maxBytes }));
  return content.length > maxBytes ? undefined : variablesIn(content);
}

/** For checks, which must not wait or fail. They also run on entries that nobody approved, so a network path stays unread. */
export function peekAtEnvFile(path: string): Record<string, string> {
  if (/^[\\/]{2}/.test(path)) return {};
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size <= maxBytes ? variablesIn(readFileSync(path)) : {};
  } catch (error) {
    log.debug('An "envFile" cannot be read', errorKindOf(error));
    return {};
  }
}
