import { randomUUID } from 'node:crypto';
import type { AgentCalls } from '../agents/agent-calls';
import { Emitter } from '../events';
import type { JsonObject } from '../json';
import type { Decision } from '../permissions/decision';
import { coalesce } from '../scheduling';
import type { Mask } from '../secrets/mask';
import { redact } from '../secrets/redact';
import type { SharedFormat, SharedMap } from '../storage/shared-map';
import { CallError } from './call';
import { isPastCall, maskRequest, maxPastCalls, type PastCall } from './past-call';

export interface FinishedCall extends Pick<
  PastCall,
  'caller' | 'agent' | 'server' | 'tool' | 'name' | 'milliseconds'
> {
  args?: JsonObject;
  decision?: Decision;
  outcome: object | CallError;
}

const limits = { maxStringLength: 8000, maxLength: 16_000 };

/** By id. */
export const historyFormat: SharedFormat<PastCall> = {
  name: 'history',
  isItem: isPastCall,
  limit: { count: maxPastCalls, timeOf: ({ time }) => time },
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
    private readonly agentCalls?: AgentCalls,
  ) {
    agentCalls?.onDidChange(() => this.changed.fire());
    stored.onDidChange(() => this.changed.fire());
  }

  /** Newest first. */
  get calls(): PastCall[] {
    this.seal();
    return this.stored
      .entries()
      .map(([, call]) => call)
      .concat(this.agentCalls?.calls ?? [])
      .sort((a, b) => a.time - b.time)
      .slice(-maxPastCalls)
      .reverse();
  }

  record(call: FinishedCall): void {
    if (this.fresh.push({ call, time: Date.now() }) > maxPastCalls * 2)
      this.fresh = this.fresh.slice(-maxPastCalls);
    this.sealSoon();
  }

  async clear(): Promise<void> {
    this.fresh = [];
    await this.agentCalls?.clear();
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
    for (const { call, time } of this.fresh.splice(0).slice(-maxPastCalls)) {
      const past = this.toPast(call, time);
      const key = call.server === undefined ? undefined : this.keyOf(call.server);
      for (const file of key === undefined ? this.stored.all : this.stored.filesFor(key))
        file.put(past.id, past);
    }
  }

  private toPast({ args, decision, outcome, name, tool, ...call }: FinishedCall, time: number): PastCall {
    const failed = outcome instanceof CallError;
    return {
      ...call,
      ...maskRequest({ name, tool, args, reason: decision?.reason }, this.mask, limits),
      id: randomUUID(),
      time,
      verdict: decision?.verdict,
      outcome: failed ? outcome.kind : 'isError' in outcome && outcome.isError === true ? 'tool-error' : 'ok',
      response: redact(failed ? outcome.message : outcome, this.mask, limits).value,
    };
  }
}
