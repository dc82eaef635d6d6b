import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { locateState } from '../../../src/core/storage/location';
import type { TestHost } from '../../support/host';

/** The text of every file that the core has stored, for any workspace. */
export function storedText(host: TestHost) {
  return [host.storage.global, locateState(host, host.folders).folder]
    .filter(existsSync)
    .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
    .filter((file) => file.isFile())
    .map((file) => readFileSync(join(file.parentPath, file.name), 'utf8'))
    .join('\n');
}
