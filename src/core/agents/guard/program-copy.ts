// The copy of the command line in the shared state. The extension's own folder goes with each update.
import { execFile } from 'node:child_process';
import { constants, existsSync } from 'node:fs';
import { chmod, copyFile, link, readdir, readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { readText } from '../../config/jsonc/edit-on-disk';
import { fingerprint, hasStrings, parseJson, stringsOf } from '../../json';
import { log, logged } from '../../log';
import { withLock, writePrivately } from '../../storage/private-files';
import { programFolderIn } from '../locations';
import { launcherIn, launcherText } from './launcher';

const version = 1;
const maxRuntimes = 4;
const mainFile = 'cli.cjs';
const chunkFolder = 'cli';

/** The release that is running now. */
export interface Release {
  version: string;
  /** The folder that holds its `cli.cjs`. */
  folder: string;
}

interface Receipt {
  release: string;
  /** The name of the folder with its files. */
  build: string;
  runtimes: string[];
  /** The agents' files that were made to run it. */
  usedBy: string[];
}

/** A snap's folder has the number of its revision, and is deleted two updates later. */
function ownRuntime(): string {
  return process.execPath.replace(/^(\/snap\/[^/]+)\/x?\d+\//, '$1/current/');
}

export class ProgramCopy {
  readonly launcher: string;
  private readonly folder: string;
  private readonly receiptPath: string;
  private readonly spareRuntime: string;

  constructor(
    private readonly stateFolder: string,
    private readonly own: Release,
  ) {
    this.folder = programFolderIn(stateFolder);
    this.launcher = launcherIn(this.folder);
    this.receiptPath = join(this.folder, 'installed.json');
    this.spareRuntime = join(this.folder, process.platform === 'win32' ? 'node.exe' : 'node');
  }

  /** Writes it whole, which also repairs it. A later release's copy stays, as long as its files are there. */
  install(usedBy: readonly string[]): Promise<void> {
    return withLock(this.folder, async () => this.write(await this.readReceipt(), usedBy));
  }

  /** Follows an update of Patchbay or of the editor. It does nothing where nothing is installed. */
  async update(): Promise<void> {
    const receipt = await this.readReceipt();
    if (!receipt) return;
    const isCurrent = this.isLater(receipt) || receipt.build === (await this.ownBuild());
    if (!isCurrent || !receipt.runtimes.includes(ownRuntime())) await this.install([]);
  }

  /** A change to any of these can break it. */
  async files(): Promise<string[]> {
    const receipt = await this.readReceipt();
    const inBuild = (name: string): string[] => (receipt ? [join(this.folder, receipt.build, name)] : []);
    return [this.launcher, ...[mainFile, chunkFolder].flatMap(inBuild), ...(receipt?.runtimes ?? [])];
  }

  /** Deletes it, unless one of the files that it was installed for still runs it. */
  async removeIfUnused(isInUseBy: (path: string) => Promise<boolean>): Promise<void> {
    if (!existsSync(this.folder)) return;
    await withLock(this.folder, async () => {
      // Without a receipt, nothing says who runs it, or that the folder is ours.
      const receipt = await this.readReceipt();
      if (receipt && !(await Promise.all(receipt.usedBy.map(isInUseBy))).includes(true))
        await rm(this.folder, { recursive: true, force: true });
    });
  }

  private async readReceipt(): Promise<Receipt | undefined> {
    const data = parseJson(
      (await readText(this.receiptPath).catch(logged(`${this.receiptPath} cannot be read`))) ?? '',
    );
    if (!hasStrings(data, 'release', 'build') || !/^\w+$/.test(data.build)) return undefined;
    return {
      release: data.release,
      build: data.build,
      runtimes: stringsOf(data.runtimes),
      usedBy: stringsOf(data.usedBy),
    };
  }

  private isLater({ release, build }: Receipt): boolean {
    const isNewer = release.localeCompare(this.own.version, 'en', { numeric: true }) > 0;
    return isNewer && existsSync(join(this.folder, build, mainFile));
  }

  /** The main file names the others by their hashes, so its own hash covers them all. */
  private async ownBuild(): Promise<string> {
    return fingerprint(await readFile(join(this.own.folder, mainFile), 'utf8')).slice(0, 12);
  }

  private async write(earlier: Receipt | undefined, usedBy: readonly string[]): Promise<void> {
    const { release, build } = earlier && this.isLater(earlier) ? earlier : await this.copyBuild();
    const known = new Set([ownRuntime(), ...(earlier?.runtimes ?? []).filter((path) => existsSync(path))]);
    const runtimes = [...known].slice(0, maxRuntimes);
    if (!earlier?.runtimes.includes(ownRuntime()) || !existsSync(this.spareRuntime))
      await this.keepSpareRuntime();
    const program = join(this.folder, build, mainFile);
    const launch = { stateFolder: this.stateFolder, program, runtimes: [...runtimes, this.spareRuntime] };
    await writePrivately(this.launcher, launcherText(launch));
    await chmod(this.launcher, 0o700);
    const receipt: Receipt = {
      release,
      build,
      runtimes,
      usedBy: [...new Set([...(earlier?.usedBy ?? []), ...usedBy])],
    };
    await writePrivately(this.receiptPath, `${JSON.stringify({ version, ...receipt }, null, 2)}\n`);

    // A process of the build before may still have files to load.
    if (earlier?.build === build) return;
    for (const name of await readdir(this.folder)) {
      if (/^[0-9a-f]{12}$/.test(name) && name !== build && name !== earlier?.build)
        await rm(join(this.folder, name), { recursive: true, force: true });
    }
  }

  private async copyBuild(): Promise<Pick<Receipt, 'release' | 'build'>> {
    const build = await this.ownBuild();
    const chunks = (await readdir(join(this.own.folder, chunkFolder))).filter(
      (name) => !name.endsWith('.map'),
    );
    for (const file of [...chunks.map((name) => join(chunkFolder, name)), mainFile])
      await writePrivately(join(this.folder, build, file), await readFile(join(this.own.folder, file)));
    return { release: this.own.version, build };
  }

  /**
   * A remote window's Node.js is deleted with the editor's next update, and a version manager's at any time.
   * The desktop editor stays in its place, and could not run from another.
   */
  private async keepSpareRuntime(): Promise<void> {
    if (process.versions.electron !== undefined || process.execPath === this.spareRuntime) return;
    const draft = `${this.spareRuntime}-new${process.platform === 'win32' ? '.exe' : ''}`;
    try {
      await rm(draft, { force: true });
      // A link takes no room, but cannot cross disks.
      await link(process.execPath, draft).catch((error: unknown) => {
        log.debug('Node.js is copied, since it cannot be linked', error);
        return copyFile(process.execPath, draft, constants.COPYFILE_FICLONE);
      });
      await promisify(execFile)(draft, ['--version'], { timeout: 10_000 });
      await rename(draft, this.spareRuntime);
    } catch (error) {
      log.debug(
        'No spare Node.js is kept for the hook, since this one does not run from another folder',
        error,
      );
    } finally {
      await rm(draft, { force: true });
    }
  }
}
