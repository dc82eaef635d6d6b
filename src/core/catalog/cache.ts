import { mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { isMissingFile } from '../errors';
import { isObject, parseJson } from '../json';
import { log } from '../log';
import type { Mask } from '../secrets/mask';
import { hidden } from '../secrets/redact';
import { replaceFile } from '../storage/replace-file';
import { isCatalog, type Catalog } from './catalog';
import { maskProse } from './mask-prose';

const version = 2;

/** Version 1 of the cache also masked names, keys and enums. Tools cannot be called from such a catalogue. */
function hasMaskedNames(catalog: Catalog): boolean {
  const withoutProse = JSON.stringify(maskProse(catalog, () => ''));
  return withoutProse.includes(hidden) || withoutProse.includes('${');
}

/** Each server's catalogue on disk. A server can always be listed again, so failures are only logged. */
export class CatalogCache {
  constructor(
    private readonly folder: string | undefined,
    private readonly mask: Mask,
  ) {}

  async read(key: string): Promise<Catalog | undefined> {
    if (this.folder === undefined) return undefined;
    const text = await readFile(join(this.folder, `${key}.json`), 'utf8').catch((error: unknown) => {
      if (!isMissingFile(error)) log.warn('A cached list of tools cannot be read', error);
      return '';
    });
    const data = parseJson(text);
    if (!isObject(data) || !isCatalog(data.catalog)) return undefined;
    return data.version === version || (data.version === 1 && !hasMaskedNames(data.catalog))
      ? data.catalog
      : undefined;
  }

  /** A catalogue that holds a secret is not saved, since masking a name or an enum would break calls to the tool. */
  async write(key: string, catalog: Catalog): Promise<void> {
    if (this.folder === undefined) return;
    const path = join(this.folder, `${key}.json`);
    try {
      await mkdir(this.folder, { recursive: true });
      if (this.mask.findsSecretIn(catalog)) await rm(path, { force: true });
      else await replaceFile(path, JSON.stringify({ version, catalog }), { fsync: false });
    } catch (error) {
      log.warn('A list of tools was not cached, so its server will be asked again at the next start', error);
    }
  }
}
