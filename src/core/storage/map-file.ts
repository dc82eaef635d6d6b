import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { isMissingFile, messageOf } from '../errors';
import { log } from '../log';
import { MapContent, type MapFormat } from './map-content';
import { writePrivately } from './private-files';

export type FileFault = 'damaged' | 'later' | 'unreadable';

type Outcome = { text: string } | { error: string } | 'missing';

/**
 * The file of a stored map. One that cannot be understood is never overwritten: a damaged one is set aside at
 * the next write, and one that is unreadable or from a later release is left alone.
 */
export class MapFile<V> {
  content: MapContent<V>;
  fault: FileFault | undefined;
  /** Its presence is what tells every later reader of the loss. */
  private readonly setAside: string;
  private hasSetAside = false;
  private stamp: string | undefined;
  private outcome: Outcome = 'missing';

  constructor(
    readonly path: string,
    private readonly format: MapFormat<V>,
  ) {
    this.content = new MapContent(path, format);
    this.setAside = `${path}.damaged`;
  }

  /** Costs one `stat` for a file that is whole. */
  get isStale(): boolean {
    return (
      this.fault === 'unreadable' ||
      this.hasSetAside !== this.isStillSetAside ||
      this.stamp !== this.inspect()
    );
  }

  /** Says whether the content differs from before. */
  read(): boolean {
    // Taken first, so that a write during the reading shows as a further change.
    this.stamp = this.inspect();
    const outcome = this.stamp === 'missing' ? 'missing' : this.load();
    const hasSetAside = existsSync(this.setAside);
    if (isSameOutcome(outcome, this.outcome) && hasSetAside === this.hasSetAside) return false;
    this.outcome = outcome;
    this.hasSetAside = hasSetAside;

    const content = (this.content = new MapContent(this.path, this.format));
    this.fault =
      outcome === 'missing' ? undefined : 'error' in outcome ? 'unreadable' : content.parse(outcome.text);
    content.loss = this.describeLoss();
    if (content.loss !== undefined) log.warn(content.loss);
    return true;
  }

  /**
   * The caller holds the lock, and has read the file under it. A process that stalls loses its lock. So it
   * writes nothing and resolves with false if another has written since that reading.
   */
  async write(content: MapContent<V>): Promise<boolean> {
    if (this.fault === 'later' || this.fault === 'unreadable') throw new Error(this.describeLoss());
    const text = content.toText();
    const draft = `${this.path}.${randomUUID()}`;
    try {
      await writeFile(draft, text, { mode: 0o600, flush: true });
      if (this.fault === undefined && content.loss !== this.content.loss && !this.hasSetAside)
        await writePrivately(this.setAside, `${content.loss ?? ''}\n`);
      // Nothing is awaited from this look to the rename.
      if (this.stamp !== this.inspect()) return false;
      if (this.fault === 'damaged') renameSync(this.path, this.setAside);
      renameSync(draft, this.path);
    } finally {
      rmSync(draft, { force: true });
    }

    this.stamp = this.inspect();
    this.outcome = { text };
    this.fault = undefined;
    this.hasSetAside = content.loss !== undefined;
    this.content = content;
    content.loss = this.describeLoss();
    return true;
  }

  private get isStillSetAside(): boolean {
    return this.hasSetAside && existsSync(this.setAside);
  }

  private describeLoss(): string | undefined {
    const { path, outcome, fault } = this;
    if (outcome !== 'missing' && 'error' in outcome) return `${path} cannot be read: ${outcome.error}.`;
    if (fault === 'later') return `${path} was written by a later release of Patchbay.`;
    if (fault === 'damaged') return `${path} is damaged.`;
    return this.hasSetAside ? `A damaged file was set aside as ${this.setAside}.` : undefined;
  }

  private load(): Outcome {
    try {
      return { text: readFileSync(this.path, 'utf8') };
    } catch (error) {
      return isMissingFile(error) ? 'missing' : { error: messageOf(error) };
    }
  }

  private inspect(): string {
    try {
      const stats = statSync(this.path, { throwIfNoEntry: false });
      return stats ? `${stats.ino}:${stats.size}:${stats.ctimeMs}` : 'missing';
    } catch (error) {
      // The reading that follows meets the same error, and reports it.
      return isMissingFile(error) ? 'missing' : 'unreadable';
    }
  }
}

function isSameOutcome(a: Outcome, b: Outcome): boolean {
  if (a === 'missing' || b === 'missing') return a === b;
  return 'text' in a ? 'text' in b && a.text === b.text : 'error' in b && a.error === b.error;
}
