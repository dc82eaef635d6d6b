import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TestHost } from '../../support/host';

/** The text of every file that the core has stored, for any workspace. */
export function storedText({ storage }: TestHost) {
  return readdirSync(storage.global, { recursive: true, withFileTypes: true })
    .filter((file) => file.isFile())
    .map((file) => readFileSync(join(file.parentPath, file.name), 'utf8'))
    .join('\n');
}
