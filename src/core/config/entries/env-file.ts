import { createReadStream, readFileSync, statSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { parse } from 'dotenv';
import { errorKindOf } from '../../errors';
import { log } from '../../log';

const maxBytes = 1024 * 1024;

/** Node 20's own `parseEnv` loses the variable after an indented comment or a line of spaces. */
function variablesIn(content: Buffer): Record<string, string> {
  return parse(new TextDecoder().decode(content));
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
