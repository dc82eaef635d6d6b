import { mkdirSync, writeFileSync } from 'node:fs';
import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { isMissingFile } from '../../errors';
import { hasStrings, parseJson } from '../../json';
import { log, logged } from '../../log';
import { endProcessTree, signalProcess, type ProcessTree } from './process-tree';

/** Keeps a file for each running server, so that the next start can end the servers of a host that was killed. */
export class ProcessLedger {
  private swept: Promise<void> | undefined;

  constructor(private readonly folder: string | undefined) {}

  record(tree: ProcessTree): void {
    if (this.folder === undefined) return;
    try {
      mkdirSync(this.folder, { recursive: true });
      writeFileSync(
        join(this.folder, `${tree.mark}.json`),
        JSON.stringify({ version: 1, owner: process.pid, ...tree }),
      );
    } catch (error) {
      // A full disk is no reason to refuse to start the server.
      log.warn(
        `Process ${tree.pid} was not recorded, so it would keep running if Patchbay were killed`,
        error,
      );
    }
  }

  async forget(mark: string): Promise<void> {
    if (this.folder !== undefined)
      await rm(join(this.folder, `${mark}.json`), { force: true }).catch(
        logged('The record of an ended process was not deleted'),
      );
  }

  /**
   * Ends the process trees whose host has exited. Runs only once, and leaves the servers of other open windows
   * alone.
   */
  sweep(): Promise<void> {
    return (this.swept ??= this.endOrphans());
  }

  private async endOrphans(): Promise<void> {
    const { folder } = this;
    if (folder === undefined) return;
    const end = async (file: string): Promise<void> => {
      const record = parseJson(await readFile(join(folder, file), 'utf8'));
      if (!hasStrings(record, 'mark') || file !== `${record.mark}.json` || record.mark.length < 32) return;
      if (signalProcess(Number(record.owner), 0)) return;
      await endProcessTree({
        mark: record.mark,
        pid: Number(record.pid),
        startedAt: Number(record.startedAt),
      });
      await this.forget(record.mark);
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
