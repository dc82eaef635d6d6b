import { randomUUID } from 'node:crypto';
import { Emitter } from '../events';
import { hasStrings, type JsonObject } from '../json';
import type { Decision } from '../permissions/decision';
import type { Verdict } from '../permissions/rule';
import { coalesce } from '../scheduling';
import type { Mask } from '../secrets/mask';
import { redact, type JsonPath, type Redacted } from '../secrets/redact';
import type { SharedFormat, SharedMap } from '../storage/shared-map';
import { shorten } from '../text';
import { CallError, type Caller } from './call';

export interface FinishedCall {
  caller: Caller;
  server?: string;
  tool?: string;
  /** A tool's full name, or the method by which a resource or prompt was read. */
  name: string;
  args?: JsonObject;
  decision?: Decision;
  milliseconds: number;
  outcome: object | CallError;
}

/** A call as the history keeps it: masked, and cut where it is long. */
export interface PastCall extends Pick<FinishedCall, 'caller' | 'server' | 'tool' | 'name' | 'milliseconds'> {
  id: string;
  time: number;
  verdict?: Verdict;
  reason?: string;
  outcome: 'ok' | 'tool-error' | CallError['kind'];
  arguments: unknown;
  /** Whether the arguments are whole and unmasked, so that the call can be repeated. */
  isExact: boolean;
  /**
   * The paths of the arguments that were masked, cut or left out, such as `['rows', 0, 'token']`. An empty path
   * stands for the arguments as a whole. A call that an earlier release stored has no list.
   */
  altered?: JsonPath[];
  response: unknown;
}

function isPastCall(value: unknown): value is PastCall {
  return (
    hasStrings(value, 'id', 'caller', 'name', 'outcome') &&
    typeof value.time === 'number' &&
    typeof value.milliseconds === 'number'
  );
}

const maxCalls = 200;
const limits = { maxStringLength: 8000, maxLength: 16_000 };

/** By id. */
export const historyFormat: SharedFormat<PastCall> = {
  name: 'history',
  isItem: isPastCall,
  limit: { count: maxCalls, timeOf: ({ time }) => time },
  stricter: (a, b) => (a.kind === 'item' ? a : b),
};

/** The latest calls from every route. Masking and saving wait for a pause, to keep them out of the call's time. */
export class History {
  private readonly changed = new Emitter();
  readonly onDidChange = this.changed.event;
  private fresh: { call: FinishedCall; time: number }[] = [];
  private readonly sealSoon = coalesce(250, () => void this.flush());

  /** `keyOf` gives the key of a server by its id, so that a call is kept in that server's project alone. */
  constructor(
    private readonly stored: SharedMap<PastCall>,
    private readonly mask: Mask,
    private readonly keyOf: (server: string) => string | undefined = () => undefined,
  ) {
    stored.onDidChange(() => this.changed.fire());
  }

  /** Newest first. */
  get calls(): PastCall[] {
    this.seal();
    return this.stored
      .entries()
      .map(([, call]) => call)
      .sort((a, b) => a.time - b.time)
      .slice(-maxCalls)
      .reverse();
  }

  record(call: FinishedCall): void {
    if (this.fresh.push({ call, time: Date.now() }) > maxCalls * 2) this.fresh = this.fresh.slice(-maxCalls);
    this.sealSoon();
  }

  async clear(): Promise<void> {
    this.fresh = [];
    for (const file of this.stored.all) {
      file.refresh();
      for (const id of file.keys) file.put(id, undefined);
    }
    await this.flush();
  }

  /** Tells listeners that the calls may differ. */
  announce(): void {
    this.changed.fire();
  }

  async flush(): Promise<void> {
    this.seal();
    this.announce();
    await this.stored.flush();
  }

  private seal(): void {
    for (const { call, time } of this.fresh.splice(0).slice(-maxCalls)) {
      const past = this.toPast(call, time);
      const key = call.server === undefined ? undefined : this.keyOf(call.server);
      for (const file of key === undefined ? this.stored.all : this.stored.filesFor(key))
        file.put(past.id, past);
    }
  }

  private toPast({ args, decision, outcome, name, tool, ...call }: FinishedCall, time: number): PastCall {
    const keep = (value: unknown): Redacted => redact(value, this.mask, limits);
    // Arguments that were refused unread are missing, which is not the same as none.
    const kept = args ? keep(args) : { value: {}, altered: [[]] };
    const failed = outcome instanceof CallError;
    return {
      ...call,
      id: randomUUID(),
      time,
      name: this.mask.applyToName(shorten(name, 300)),
      tool: tool && this.mask.applyToName(tool),
      verdict: decision?.verdict,
      reason: decision && this.mask.applyToName(decision.reason),
      outcome: failed ? outcome.kind : 'isError' in outcome && outcome.isError === true ? 'tool-error' : 'ok',
      arguments: kept.value,
      isExact: kept.altered.length === 0,
      altered: kept.altered,
      response: keep(failed ? outcome.message : outcome).value,
    };
  }
}
