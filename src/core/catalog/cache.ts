import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { isMissingFile } from '../errors';
import { isObject, parseJson } from '../json';
import { jsonBytesOf } from '../json-steps';
import { log } from '../log';
import { Queue } from '../scheduling';
import type { Mask } from '../secrets/mask';
import { hidden } from '../secrets/redact';
import { makeFolderFor } from '../storage/private-files';
import { replaceFile } from '../storage/replace-file';
import { inTurns } from '../turns';
import { isCatalog, listKinds, type Catalog } from './catalog';
import { maskProse } from './mask-prose';

const version = 2;

/** Version 1 of the cache also masked names, keys and enums. Tools cannot be called from such a catalogue. */
function hasMaskedNames(catalog: Catalog): boolean {
  const withoutProse = JSON.stringify(maskProse(catalog, () => ''));
  return withoutProse.includes(hidden) || withoutProse.includes('${');
}

/** Each server's catalogue on disk. A server can always be listed again, so failures are only logged. */
export class CatalogCache {
  private readonly writing = new Queue();

  /** Earlier releases kept the catalogues in `formerFolder`, where `serve` cannot find them. */
  constructor(
    private readonly folder: () => string | undefined,
    private readonly formerFolder: string | undefined,
    private readonly mask: Mask,
  ) {}

  async read(key: string): Promise<Catalog | undefined> {
    const current = await this.readFrom(this.folder(), key);
    const former = current ? undefined : await this.readFrom(this.formerFolder, key);
    if (former) await this.write(key, former);
    return current ?? former;
  }

  private async readFrom(folder: string | undefined, key: string): Promise<Catalog | undefined> {
    if (folder === undefined) return undefined;
    const text = await readFile(join(folder, `${key}.json`), 'utf8').catch((error: unknown) => {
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
  write(key: string, catalog: Catalog): Promise<void> {
    return this.writing.run(() => this.replace(key, catalog));
  }

  private async holdsSecret(catalog: Catalog): Promise<boolean> {
    const parts = [
      catalog.title,
      catalog.instructions,
      ...listKinds.flatMap((kind): object[] => catalog[kind]),
    ];
    return (await inTurns(parts, (part) => this.mask.findsSecretIn(part))).includes(true);
  }

  private async replace(key: string, catalog: Catalog): Promise<void> {
    const folder = this.folder();
    if (folder === undefined) return;
    const path = join(folder, `${key}.json`);
    try {
      await makeFolderFor(path);
      if (this.formerFolder !== undefined) await rm(join(this.formerFolder, `${key}.json`), { force: true });
      if (await this.holdsSecret(catalog)) await rm(path, { force: true });
      else await replaceFile(path, await jsonBytesOf({ version, catalog }), { fsync: false, mode: 0o600 });
    } catch (error) {
      log.warn('A list of tools was not cached, so its server will be asked again at the next start', error);
    }
  }
}
