import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { isObject, parseJson } from '../json';
import { isCatalog, type Catalog } from './catalog';

const version = 1;

/** Each server's catalogue on disk. It can always be listed again, so every fault here is passed over. */
export class CatalogCache {
  constructor(private readonly folder: string | undefined) {}

  async read(key: string): Promise<Catalog | undefined> {
    if (this.folder === undefined) return undefined;
    const data = parseJson(await readFile(join(this.folder, `${key}.json`), 'utf8').catch(() => ''));
    return isObject(data) && data.version === version && isCatalog(data.catalog) ? data.catalog : undefined;
  }

  async write(key: string, catalog: Catalog): Promise<void> {
    if (this.folder === undefined) return;
    try {
      await mkdir(this.folder, { recursive: true });
      await writeFileAtomic(join(this.folder, `${key}.json`), JSON.stringify({ version, catalog }), {
        fsync: false,
      });
    } catch {
      // The next start lists the server again.
    }
  }
}
