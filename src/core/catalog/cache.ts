import { mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { isObject, parseJson } from '../json';
import type { Mask } from '../secrets/mask';
import { hidden } from '../secrets/redact';
import { isCatalog, type Catalog } from './catalog';
import { maskProse } from './mask-prose';

const version = 2;

/** Version 1 masked names, keys and enums too. Where it did, the catalogue is of no use for a call. */
function hasMaskedNames(catalog: Catalog): boolean {
  const withoutProse = JSON.stringify(maskProse(catalog, () => ''));
  return withoutProse.includes(hidden) || withoutProse.includes('${');
}

/** Each server's catalogue on disk. It can always be listed again, so every fault here is passed over. */
export class CatalogCache {
  constructor(
    private readonly folder: string | undefined,
    private readonly mask: Mask,
  ) {}

  async read(key: string): Promise<Catalog | undefined> {
    if (this.folder === undefined) return undefined;
    const data = parseJson(await readFile(join(this.folder, `${key}.json`), 'utf8').catch(() => ''));
    if (!isObject(data) || !isCatalog(data.catalog)) return undefined;
    return data.version === version || (data.version === 1 && !hasMaskedNames(data.catalog))
      ? data.catalog
      : undefined;
  }

  /** A catalogue that holds a secret is not kept, since with a masked name or enum it could not be called. */
  async write(key: string, catalog: Catalog): Promise<void> {
    if (this.folder === undefined) return;
    const path = join(this.folder, `${key}.json`);
    try {
      await mkdir(this.folder, { recursive: true });
      if (this.mask.findsSecretIn(catalog)) await rm(path, { force: true });
      else await writeFileAtomic(path, JSON.stringify({ version, catalog }), { fsync: false });
    } catch {
      // The next start lists the server again.
    }
  }
}
