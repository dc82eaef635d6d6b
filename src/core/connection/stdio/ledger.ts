import { mkdirSync, writeFileSync } from 'node:fs';
import { readdir, readFile, rm } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { isMissingFile } from '../../errors';
import { hasStrings, parseJson } from '../../json';
import { log, logged } from '../../log';
import { endProcessTree, signalProcess, type ProcessTree } from './process-tree';

/** Keeps a file for each running server, so that the next start can end the servers of a host that was killed. */
export class ProcessLedger {
  private swept: Promise<unknown> | undefined;
  private readonly paths = new Map<string, string>();

  /** `folder` is in the state that all windows and runs share. Earlier releases used `formerFolder`. */
  constructor(
    private readonly folder: () => string | undefined,
    private readonly formerFolder?: string,
  ) {}

  record(tree: ProcessTree): void {
    const folder = this.folder() ?? this.formerFolder;
    if (folder === undefined) return;
    try {
      const path = join(folder, `${tree.mark}.json`);
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      writeFileSync(path, JSON.stringify({ version: 1, host: hostname(), owner: process.pid, ...tree }));
      this.paths.set(tree.mark, path);
    } catch (error) {
      // A full disk is no reason to refuse to start the server.
      log.warn(
        `Process ${tree.pid} was not recorded, so it would keep running if Patchbay were killed`,
        error,
      );
    }
  }

  async forget(mark: string): Promise<void> {
    const path = this.paths.get(mark);
    this.paths.delete(mark);
    if (path !== undefined)
      await rm(path, { force: true }).catch(logged('The record of an ended process was not deleted'));
  }

  /**
   * Ends the process trees whose host has exited. Runs only once, and leaves the servers of other open windows
   * alone.
   */
  async sweep(): Promise<void> {
    await (this.swept ??= Promise.all(
      [this.folder(), this.formerFolder].map((folder) => this.endOrphans(folder)),
    ));
  }

  private async endOrphans(folder: string | undefined): Promise<void> {
    if (folder === undefined) return;
    const end = async (file: string): Promise<void> => {
      const record = parseJson(await readFile(join(folder, file), 'utf8'));
      if (!hasStrings(record, 'mark') || file !== `${record.mark}.json` || record.mark.length < 32) return;
      // Machines and containers can share a home folder, and a process id means nothing on another.
      if ((record.host ?? hostname()) !== hostname() || signalProcess(Number(record.owner), 0)) return;
      await endProcessTree({
        mark: record.mark,
        pid: Number(record.pid),
        startedAt: Number(record.startedAt),
      });
      await rm(join(folder, file), { force: true });
    };
    const files = await readdir(folder).catch((error: unknown) => {
      if (!isMissingFile(error))
        log.warn(`The records of running servers in ${folder} cannot be listed`, error);
      return [];
    });
    // Another window can delete a record at any moment.
    await Promise.all(
      files.map((file) => end(file).catch(logged(`The process record ${file} was skipped`, 'debug'))),
    );
  }
}
