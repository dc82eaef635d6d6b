import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { isInside } from '../config/sources/file-paths';
import type { Host } from '../host';
import { parseJson, stringsOf } from '../json';
import { log, logged } from '../log';
import { addressOf, editorWorkspaceId, rulesFileIn, workingFolderOf, type Address } from './layout';
import type { Placement } from './placement';
import { withLock, writePrivately } from './private-files';
import type { PrivateRules } from './private-rules';
import { stricterOf, type SharedMap } from './shared-map';
import { slotOf, type SlotChange } from './slot';
import { StoredMap } from './stored-map';
import { markerOf } from './unmigrated';

interface Targets<Approval, Tools, Call> {
  approvals: SharedMap<Approval>;
  switches: SharedMap<boolean>;
  knownTools: SharedMap<Tools>;
  history: SharedMap<Call>;
  rules: PrivateRules;
}

interface ImportOptions {
  /** If the old file is damaged, the new one counts as damaged too, since a lost restriction would allow more. */
  carriesDamage?: boolean;
  /** The items hold in this window only, and the next start imports them. */
  staysUnsaved?: boolean;
  /** Keys whose absence from the old file means that the user took the item back. */
  removedIfAbsent?: string[];
}

/** The workspace folder that an entry's key is about, as far as its file's name tells. */
function folderInKey(key: string): string | undefined {
  const [path = '', localFolder] = stringsOf(parseJson(key));
  if (localFolder !== '' || !isAbsolute(path)) return undefined;
  if (basename(dirname(path)) === '.vscode') return dirname(dirname(path));
  return basename(path) === '.mcp.json' ? dirname(path) : undefined;
}

/**
 * Takes the files that earlier releases kept in the editor's workspace storage into the shared state, and
 * leaves them in place. A file is marked only once all of it is saved. Taking one in again, after a crash or
 * from a second window, never loosens what the user has decided since.
 */
export class Migration {
  constructor(
    private readonly storage: NonNullable<Host['storage']>,
    /** The names of the files to take in. */
    private readonly files: readonly string[],
    private readonly placement: Placement,
    private readonly home: string,
  ) {}

  async importInto<A, K, H>(stores: Targets<A, K, H>): Promise<void> {
    const { approvals, switches, knownTools, history, rules } = stores;
    const areSaved = await Promise.all([
      this.importMap(switches, { carriesDamage: true }),
      this.importMap(knownTools, { carriesDamage: true }),
      this.importRules(rules),
    ]);
    await this.importMap(history);
    await this.importMap(approvals, {
      // No other process may see an approval without the restrictions that went with it.
      staysUnsaved: areSaved.includes(false),
      // Earlier releases revoked an approval by deleting it, and kept the server's accepted tools.
      removedIfAbsent: this.earlierOf(knownTools).keys,
    });
  }

  private earlierOf<V>({ format }: SharedMap<V>): StoredMap<V> {
    return new StoredMap(join(this.storage.workspace, `${format.name}.json`), format);
  }

  /** Resolves with whether it is saved. */
  private async importMap<V>(shared: SharedMap<V>, options: ImportOptions = {}): Promise<boolean> {
    const { format } = shared;
    const name = `${format.name}.json`;
    if (!this.files.includes(name)) return true;
    const earlier = this.earlierOf(shared);
    const keys = new Set(earlier.keys);
    for (const key of new Set([...keys, ...(options.removedIfAbsent ?? [])])) {
      const stored = keys.has(key) ? earlier.slot(key) : slotOf<V>(undefined);
      const merge: SlotChange<V> = (slot) => stricterOf(format, slot, stored);
      for (const address of this.addressesOf(key)) {
        for (const file of address.projects.map((project) => shared.fileOf(project)))
          file[options.staysUnsaved ? 'assume' : 'update'](address.key, merge);
      }
    }
    const { loss } = earlier;
    if (loss !== undefined && options.carriesDamage) for (const file of shared.all) file.markLost(loss);
    if (options.staysUnsaved || !(await shared.flush())) return false;
    // A file that cannot be read today may be readable tomorrow.
    if (earlier.fault !== 'unreadable') await this.mark(name);
    return true;
  }

  /** A folder that was taken out of the workspace can come back, so its project gets its items too. */
  private addressesOf(key: string): Address[] {
    const here = this.placement.addressOf(key);
    const owner = folderInKey(key);
    if (owner === undefined || this.placement.folders.some(({ path }) => isInside(path, owner)))
      return [here];
    return [here, addressOf(key, [workingFolderOf(owner, this.home)], this.home)];
  }

  /** The file is copied as it is, so comments stay, and one that does not parse still makes every call ask. */
  private async importRules(rules: PrivateRules): Promise<boolean> {
    const name = 'rules.json';
    const path = join(this.storage.workspace, name);
    if (!this.files.includes(name)) return true;
    rules.leftBehind = path;
    try {
      const id = await this.copyRules(await readFile(path));
      if (id === undefined || !(await rules.list(id))) return false;
      rules.leftBehind = undefined;
      await this.mark(name);
      return true;
    } catch (error) {
      log.error(`${path} was not imported, so only its ask and deny rules hold until the next start`, error);
      return false;
    }
  }

  /**
   * Gives the id of the workspace that has the rules now. Where this folder has other rules already, from
   * another editor or another spelling of its path, they go under an id of their own, from where they only restrict.
   */
  private async copyRules(content: Buffer): Promise<string | undefined> {
    const { stateFolder, workspaceId } = this.placement;
    if (stateFolder === undefined) return undefined;
    const own = rulesFileIn(stateFolder, workspaceId);
    await createOnce(own, content);
    if (content.equals(await readFile(own))) return workspaceId;
    const id = `earlier-${editorWorkspaceId({ storage: this.storage })}`;
    await createOnce(rulesFileIn(stateFolder, id), content);
    return id;
  }

  private async mark(name: string): Promise<void> {
    const { stateFolder } = this.placement;
    if (stateFolder === undefined) return;
    const path = join(this.storage.workspace, name);
    log.info(`${path} is now part of the state in ${stateFolder}.`);
    await writePrivately(markerOf(path), '').catch(
      logged(`${path} will be taken in again at the next start`),
    );
  }
}

function createOnce(path: string, content: Buffer): Promise<void> {
  return withLock(path, async () => {
    if (!existsSync(path)) await writePrivately(path, content);
  });
}
