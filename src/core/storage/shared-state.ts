import type { Workspace } from '../config/workspace';
import type { Host } from '../host';
import { uptime } from '../scheduling';
import { placementOf, type Placement } from './placement';
import { freshMilliseconds, SharedMap, type SharedFormat } from './shared-map';
import type { WriteRetries } from './write-retries';

/** Polling also sees a folder that does not exist yet or is replaced, and works on every file system. */
const pollMilliseconds = 500;

type AnyMap = Pick<SharedMap<unknown>, 'refresh' | 'flush'>;

/** What the user's windows and command-line runs share about the projects of one workspace. */
export class SharedState {
  private current: { folders: string; placement: Placement } | undefined;
  private readonly maps: AnyMap[] = [];
  /** The maps that a decision on a call rests on. */
  private readonly deciding: AnyMap[] = [];
  private checkedAt = -Infinity;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly host: Pick<Host, 'home' | 'env' | 'storage' | 'warn' | 'workspace'>,
    private readonly retries: WriteRetries,
  ) {}

  get placement(): Placement {
    return this.current?.placement ?? this.follow(this.host.workspace());
  }

  /** Follows a change of the workspace's folders. */
  follow(workspace: Workspace): Placement {
    const folders = JSON.stringify(workspace.folders);
    if (this.current?.folders !== folders)
      this.current = { folders, placement: placementOf(workspace, this.host) };
    return this.current.placement;
  }

  open<V>(format: SharedFormat<V>): SharedMap<V> {
    const map = new SharedMap(format, () => this.placement, this.retries);
    this.maps.push(map);
    if (format.holdsRestrictions) this.deciding.push(map);
    return map;
  }

  /** Reads the changes of other processes that could alter a decision. It is cheap enough for every call. */
  catchUp(): void {
    const now = uptime();
    if (now - this.checkedAt < freshMilliseconds) return;
    this.checkedAt = now;
    for (const map of this.deciding) map.refresh();
  }

  /** Reads the changes of other processes from now on, and runs `afterEach` at each look. */
  watch(afterEach: () => void): void {
    this.timer = setInterval(() => {
      for (const map of this.maps) map.refresh();
      afterEach();
    }, pollMilliseconds).unref();
  }

  stopWatching(): void {
    clearInterval(this.timer);
  }

  async flush(): Promise<void> {
    await Promise.all(this.maps.map((map) => map.flush()));
  }
}
