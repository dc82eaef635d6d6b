import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Host } from '../host';
import { log, logged } from '../log';
import { editorWorkspaceId, rulesFileIn } from './layout';
import type { Placement } from './placement';
import { withLock, writePrivately } from './private-files';
import type { PrivateRules } from './private-rules';
import { stricterOf, type SharedMap } from './shared-map';
import { StoredMap } from './stored-map';
import { markerOf } from './unmigrated';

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
  ) {}

  /** `keepsLoss` is for a map in which a missing item lets more run. */
  async moveMap<V>(shared: SharedMap<V>, { keepsLoss = false } = {}): Promise<void> {
    const { format } = shared;
    const name = `${format.name}.json`;
    if (!this.files.includes(name)) return;
    const earlier = new StoredMap(join(this.storage.workspace, name), format);
    for (const key of earlier.keys) shared.update(key, (slot) => stricterOf(format, slot, earlier.slot(key)));
    const { loss } = earlier;
    if (loss !== undefined && keepsLoss) for (const file of shared.all) file.markLost(loss);
    // A file that cannot be read today may be readable tomorrow.
    if ((await shared.flush()) && earlier.fault !== 'unreadable') await this.mark(name);
  }

  /** The file is copied as it is, so comments stay, and one that does not parse still makes every call ask. */
  async moveRules(rules: PrivateRules): Promise<void> {
    const name = 'rules.json';
    const path = join(this.storage.workspace, name);
    if (!this.files.includes(name)) return;
    rules.leftBehind = path;
    try {
      const id = await this.copyRules(await readFile(path));
      if (id === undefined || !(await rules.list(id))) return;
      rules.leftBehind = undefined;
      await this.mark(name);
    } catch (error) {
      log.error(`${path} was not moved, so only its ask and deny rules hold until the next start`, error);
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
