import { setTimeout as delay } from 'node:timers/promises';
import { listKinds, type Catalog, type ListKind } from '../catalog/catalog';
import { maskProse } from '../catalog/mask-prose';
import type { Session } from '../connection/session';
import { atMost, Queue, uptime } from '../scheduling';
import { inTurns, isTurnOver, nextTurn } from '../turns';

export interface ListingOwner {
  current(): Catalog | undefined;
  /** Some servers repeat their connection string in a description, and descriptions go to models. */
  maskText(text: string): string;
  /** Called only where the catalogue differs. Its items that did not change are the same objects as before. */
  publish(catalog: Catalog): Promise<void>;
  onError(error: unknown): void;
}

/** How long the other lists are waited for once the tools are there, so that a catalogue is usually stored whole. */
const graceMilliseconds = 300;
const shortestPause = 50;
const longestPause = 3000;

const empty: Catalog = { tools: [], resources: [], templates: [], prompts: [] };

function isSame(a: Catalog, b: Catalog | undefined): boolean {
  const fields = [...listKinds, 'era', 'title', 'instructions'] as const;
  return (
    b !== undefined && a.unread?.length === b.unread?.length && fields.every((field) => a[field] === b[field])
  );
}

/** Keeps a catalogue in step with one session. Each list is read by itself, so that none holds up another. */
export class Listing {
  /** When the tools were last listed for a caller, by `uptime`. */
  toolsListedAt = -Infinity;
  /** Resolves when each list has been read once. */
  whole: Promise<unknown> = Promise.resolve();
  private readonly lists: Partial<Catalog> = {};
  private readonly reading = new Map<ListKind, Promise<boolean>>();
  private readonly publishing = new Queue();
  private readonly outdated = new Set<ListKind>();
  /** The pause before the next listing, unless the server stays quiet for that long. */
  private readonly pauses = new Map<ListKind, { milliseconds: number; since: number }>();
  private readonly following = new Set<ListKind>();

  /** `signal` aborts when the session has ended. */
  constructor(
    private readonly session: Session,
    private readonly owner: ListingOwner,
    private readonly signal: AbortSignal,
  ) {}

  /** Resolves when the tools are published. */
  async start(): Promise<void> {
    const tools = this.read('tools');
    const others = listKinds
      .slice(1)
      .map((kind) => this.read(kind).catch((error: unknown) => this.report(error)));
    await tools;
    if (!this.owner.current()) await atMost(graceMilliseconds, Promise.all(others));
    await this.publish();
    this.toolsListedAt = uptime();
    this.whole = Promise.all(others.map((other) => other.then(() => this.publish())));
  }

  /** Lists the tools anew, for a caller who doubts them. */
  async relistTools(): Promise<void> {
    await this.read('tools');
    await this.publish();
    this.toolsListedAt = uptime();
  }

  /**
   * However many changes are announced, one listing runs and at most one waits. The pause between them grows
   * while they find nothing new.
   */
  async follow(kind: ListKind): Promise<void> {
    this.outdated.add(kind);
    if (this.following.has(kind)) return;
    this.following.add(kind);
    try {
      while (this.outdated.has(kind)) {
        const last = this.pauses.get(kind);
        const pause = last && uptime() - last.since < last.milliseconds ? last.milliseconds : shortestPause;
        await Promise.allSettled([this.reading.get(kind)]);
        await delay(pause, undefined, { signal: this.signal, ref: false });
        this.outdated.delete(kind);
        const hasChanged = await this.read(kind);
        await this.publish();
        const milliseconds = hasChanged ? shortestPause * 4 : Math.min(pause * 4, longestPause);
        this.pauses.set(kind, { milliseconds, since: uptime() });
      }
    } catch (error) {
      this.report(error);
    } finally {
      this.following.delete(kind);
    }
  }

  private report(error: unknown): void {
    if (!this.signal.aborted) this.owner.onError(error);
  }

  /** Says whether the list has changed. */
  private read(kind: ListKind): Promise<boolean> {
    const reading = this.reading.get(kind) ?? this.fetch(kind).finally(() => this.reading.delete(kind));
    this.reading.set(kind, reading);
    return reading;
  }

  private async fetch(kind: ListKind): Promise<boolean> {
    const listed: readonly object[] = await this.session.list(kind, {});
    const before: readonly object[] = this.lists[kind] ?? this.owner.current()?.[kind] ?? [];
    const known = new Map(await inTurns(before, (item) => [JSON.stringify(item), item] as const));
    const items = await inTurns(listed, (item) => {
      const masked = maskProse(item, (text) => this.owner.maskText(text));
      return known.size === 0 ? masked : (known.get(JSON.stringify(masked)) ?? masked);
    });
    const hasChanged = items.length !== before.length || items.some((item, index) => item !== before[index]);
    Object.assign(this.lists, { [kind]: hasChanged ? items : before });
    return hasChanged;
  }

  private publish(): Promise<void> {
    return this.publishing.run(() => this.publishLatest());
  }

  private async publishLatest(): Promise<void> {
    if (!this.lists.tools || this.signal.aborted) return;
    const about = maskProse(this.session.about, (text) => this.owner.maskText(text));
    const current = this.owner.current();
    const unread = (current ? (current.unread ?? []) : listKinds).filter((kind) => !this.lists[kind]);
    const catalog = {
      ...empty,
      ...current,
      ...about,
      ...this.lists,
      unread: unread.length > 0 ? unread : undefined,
    };
    if (isSame(catalog, current)) return;
    await this.owner.publish(catalog);
    if (isTurnOver()) await nextTurn();
  }
}
