import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { isMissingFile } from '../errors';
import { isObject, parseJson } from '../json';
import { log } from '../log';
import { Queue } from '../scheduling';
import type { Mask } from '../secrets/mask';
import { hidden } from '../secrets/redact';
import type { Steps } from '../steps';
import { makeFolderFor } from '../storage/private-files';
import { replaceFile } from '../storage/replace-file';
import { runSteps } from '../turns';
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

  /** The file's content, built an item at a time. Undefined where the catalogue holds a secret. */
  private *contentOf(catalog: Catalog): Steps<Buffer | undefined> {
    const { era, title, instructions } = catalog;
    if (this.mask.findsSecretIn([title, instructions])) return undefined;
    const parts = [Buffer.from(`{"version":${version},"catalog":{`)];
    for (const [field, value] of Object.entries({ era, title, instructions }))
      if (value !== undefined) parts.push(Buffer.from(`"${field}":${JSON.stringify(value)},`));
    for (const [position, kind] of listKinds.entries()) {
      parts.push(Buffer.from(`${position > 0 ? '],' : ''}"${kind}":[`));
      for (const [index, item] of catalog[kind].entries()) {
        if (this.mask.findsSecretIn(item)) return undefined;
        parts.push(Buffer.from((index > 0 ? ',' : '') + JSON.stringify(item)));
        yield;
      }
    }
    return Buffer.concat([...parts, Buffer.from(']}}')]);
  }

  private async replace(key: string, catalog: Catalog): Promise<void> {
    const folder = this.folder();
    if (folder === undefined) return;
    const path = join(folder, `${key}.json`);
    try {
      await makeFolderFor(path);
      if (this.formerFolder !== undefined) await rm(join(this.formerFolder, `${key}.json`), { force: true });
      const content = await runSteps(this.contentOf(catalog));
      await (content ? replaceFile(path, content, { fsync: false, mode: 0o600 }) : rm(path, { force: true }));
    } catch (error) {
      log.warn('A list of tools was not cached, so its server will be asked again at the next start', error);
    }
  }
}
