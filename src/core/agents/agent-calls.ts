import { readFileSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import type { PastCall } from '../calls/past-call';
import { Emitter } from '../events';
import { log } from '../log';
import type { Placement } from '../storage/placement';
import { callLogIn, callsOf, eventsIn, filesOfLog, type CallEvent } from './call-log';

/** The calls that the hook saw in a workspace's projects. They are read at the first use. */
export class AgentCalls {
  private readonly changed = new Emitter();
  readonly onDidChange = this.changed.event;
  private files = new Map<string, { stamp: string; events: CallEvent[] }>();
  private current: PastCall[] | undefined;

  constructor(private readonly placement: () => Placement) {}

  get calls(): PastCall[] {
    if (!this.current) this.read();
    return this.current ?? [];
  }

  /** Catches up with the hooks. It costs nothing until the calls have been asked for. */
  refresh(): void {
    if (this.current && this.read()) this.changed.fire();
  }

  async clear(): Promise<void> {
    await Promise.all(this.logs.map((folder) => rm(folder, { recursive: true, force: true })));
    this.read();
  }

  private get logs(): string[] {
    const placement = this.placement();
    return placement.projects.flatMap((project) => placement.folderOf(project) ?? []).map(callLogIn);
  }

  /** Says whether anything differs. */
  private read(): boolean {
    const earlier = this.files;
    try {
      const files = this.logs.flatMap(filesOfLog).map((path) => {
        const { size, mtimeMs } = statSync(path);
        const [stamp, known] = [`${size}:${mtimeMs}`, earlier.get(path)];
        return [
          path,
          known?.stamp === stamp ? known : { stamp, events: eventsIn(readFileSync(path, 'utf8')) },
        ] as const;
      });
      if (
        this.current &&
        files.length === earlier.size &&
        files.every(([path, file]) => earlier.get(path) === file)
      )
        return false;
      this.files = new Map(files);
      this.current = callsOf(files.flatMap(([, { events }]) => events));
      return true;
    } catch (error) {
      // A hook may have dropped the oldest file just now. The next look tries again.
      if (!this.current) log.warn('The calls of agents cannot be read', error);
      this.current ??= [];
      return false;
    }
  }
}
