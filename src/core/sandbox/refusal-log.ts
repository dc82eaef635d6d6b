import { setImmediate as nextTurn } from 'node:timers/promises';
import { log } from '../log';
import { uptime } from '../scheduling';
import { claimsIn, databaseError } from './claims';
import { databaseRefusals, pathRefusal, type PathContext } from './judge';
import type { Refusal } from './refusal';

/** How many one error names. */
const maxNamed = 3;
/** Judging a claim looks at the disk, and a server can print errors without end. */
const maxClaimsPerSecond = 50;

/** The refusals of one start of a server, so that an error can name those that came just before it. */
export class RefusalLog {
  /** Goes up with each refusal. */
  position = 0;
  private readonly latest = new Map<string, { refusal: Refusal; at: number }>();
  private budget = { since: -Infinity, left: 0 };

  constructor(
    private readonly paths: PathContext,
    private readonly onRefusal: (refusal: Refusal) => void,
  ) {}

  add(refusal: Refusal | undefined): void {
    if (!refusal) return;
    this.latest.delete(refusal.message);
    this.latest.set(refusal.message, { refusal, at: ++this.position });
    for (const old of [...this.latest.keys()].slice(0, -maxNamed)) this.latest.delete(old);
    this.onRefusal(refusal);
  }

  /** Takes a text of the server's, with its secrets masked. */
  read(text: string): void {
    if (uptime() - this.budget.since > 1000) this.budget = { since: uptime(), left: maxClaimsPerSecond };
    if (this.budget.left <= 0) return;
    const claims = claimsIn(text);
    const isOfDatabase = databaseError.test(text);
    this.budget.left -= claims.length + Number(isOfDatabase);
    try {
      for (const claim of claims) this.add(pathRefusal(claim, this.paths));
      if (isOfDatabase) for (const refusal of databaseRefusals(this.paths)) this.add(refusal);
    } catch (error) {
      log.debug('A path that a server failed on cannot be inspected', error);
    }
  }

  since(position: number): Refusal[] {
    return [...this.latest.values()].flatMap(({ refusal, at }) => (at > position ? refusal : []));
  }

  /** The wrapper reports a host before the server learns of it, but on another pipe, which may be read later. */
  async explain(text: string, position: number): Promise<Refusal[]> {
    await nextTurn();
    this.read(text);
    return this.since(position);
  }
}
