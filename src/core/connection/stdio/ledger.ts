import { mkdirSync, writeFileSync } from 'node:fs';
import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { hasStrings, parseJson } from '../../json';
import { endProcessTree, signalProcess, type ProcessTree } from './process-tree';

/** A file for each running server, so that the next start can end what a killed host left behind. */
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
    } catch {
      // A full disk is no reason to refuse the server. It only loses this safety net.
    }
  }

  async forget(mark: string): Promise<void> {
    if (this.folder !== undefined) await rm(join(this.folder, `${mark}.json`)).catch(() => undefined);
  }

  /** Ends the trees whose host is gone, once. Those of other open windows are left alone. */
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
    await Promise.allSettled((await readdir(folder).catch(() => [])).map(end));
  }
}
