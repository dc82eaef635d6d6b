import { setImmediate as nextTurn } from 'node:timers/promises';
import { log } from '../log';
import { uptime } from '../scheduling';
import { claimsIn } from './claims';
import { pathRefusal, type PathContext } from './judge';
import type { Refusal } from './refusal';

/** How many one error names. */
const maxNamed = 3;
/** Judging a claim looks at the disk, and a server can print errors without end. */
const maxClaimsPerSecond = 50;

/** The refusals of one start of a server, so that an error can name those that came just before it. */
export class RefusalLog {
  /** Goes up with each refusal. */
  position = 0;
  private readonly latest = new Map<string, number>();
  private budget = { since: -Infinity, left: 0 };

  constructor(
    private readonly paths: PathContext,
    private readonly onRefusal: (refusal: Refusal) => void,
  ) {}

  add(refusal: Refusal | undefined): void {
    if (!refusal) return;
    this.latest.delete(refusal.message);
    this.latest.set(refusal.message, ++this.position);
    for (const old of [...this.latest.keys()].slice(0, -maxNamed)) this.latest.delete(old);
    this.onRefusal(refusal);
  }

  /** Takes a text of the server's, with its secrets masked. */
  read(text: string): void {
    if (uptime() - this.budget.since > 1000) this.budget = { since: uptime(), left: maxClaimsPerSecond };
    if (this.budget.left <= 0) return;
    for (const claim of claimsIn(text)) {
      this.budget.left--;
      try {
        this.add(pathRefusal(claim, this.paths));
      } catch (error) {
        log.debug('A path that a server failed on cannot be inspected', error);
      }
    }
  }

  since(position: number): string[] {
    return [...this.latest].flatMap(([message, at]) => (at > position ? message : []));
  }

  /** The wrapper reports a host before the server learns of it, but on another pipe, which may be read later. */
  async explain(text: string, position: number): Promise<string[]> {
    await nextTurn();
    this.read(text);
    return this.since(position);
  }
}
