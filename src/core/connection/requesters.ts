import { Emitter } from '../events';
import type { User } from '../host';
import type { AskableClient, QuestionContext, Requester } from '../questions';
import type { ServerQuestions } from './server-questions';

/** The value that all have, if they agree. */
function common<T>(values: readonly T[]): T | undefined {
  return new Set(values).size === 1 ? values[0] : undefined;
}

/**
 * Tracks the requests that are waiting for one server. The protocol does not say which request a server's question
 * belongs to, so the question is attributed to every request that was in progress when it arrived.
 */
export class Requesters {
  private readonly active = new Set<{ requester: Requester }>();
  private readonly ended = new Emitter<{ request: { requester: Requester }; hasFailed: boolean }>();
  private readonly asked = new Emitter();
  /** Fires when a question begins to wait for a user who may be away. */
  readonly onDidAsk = this.asked.event;
  private waiting = 0;

  get isAsking(): boolean {
    return this.waiting > 0;
  }

  async during<T>(requester: Requester, work: () => Promise<T>): Promise<T> {
    const request = { requester };
    let hasFailed = true;
    this.active.add(request);
    try {
      const result = await work();
      hasFailed = false;
      return result;
    } finally {
      this.active.delete(request);
      this.ended.fire({ request, hasFailed });
    }
  }

  /** Wraps the user's prompts, so that each question from this server is tied to the requests in progress. */
  questionsFor(user: User): ServerQuestions {
    const askValue = user.askValue?.bind(user);
    const confirmDestination = user.confirmDestination?.bind(user);
    const elicit = user.elicit?.bind(user);
    const sample = user.sample?.bind(user);
    return {
      askValue:
        askValue &&
        ((server, variable, signal) =>
          this.ask('before the start', signal, (how) => askValue(server, variable, how))),
      confirmDestination:
        confirmDestination &&
        ((change, signal) => this.ask('before the start', signal, (how) => confirmDestination(change, how))),
      elicit:
        elicit &&
        ((server, request, signal) =>
          this.ask(
            'while running',
            signal,
            (how, client) => client?.elicit(server, request, how.signal) ?? elicit(server, request, how),
          )),
      sample:
        sample &&
        ((server, request, signal) =>
          this.ask(
            'while running',
            signal,
            (how, client) => client?.sample(server, request, how.signal) ?? sample(server, request, how),
          )),
    };
  }

  /**
   * Withdraws the question once all of its requests have ended and at least one has failed. If all succeeded it
   * stays open, because a server may ask for something that it needs later.
   */
  private async ask<T>(
    when: 'before the start' | 'while running',
    signal: AbortSignal | undefined,
    show: (asking: QuestionContext, client: AskableClient | undefined) => Promise<T>,
  ): Promise<T> {
    // Requests that arrive while the start is waiting need the same answer, so they share the question too.
    const owners = when === 'before the start' ? this.active : new Set(this.active);
    const requesters = [...owners].map(({ requester }) => requester);
    const mayTakeFocus = when === 'before the start' && requesters.some(({ isByHand }) => isByHand);
    const orphaned = new AbortController();
    let hasAnyFailed = false;
    const listener = this.ended.event(({ request, hasFailed }) => {
      if (owners !== this.active && !owners.delete(request)) return;
      hasAnyFailed ||= hasFailed;
      if (owners.size === 0 && hasAnyFailed) orphaned.abort();
    });
    if (!mayTakeFocus) {
      this.waiting++;
      this.asked.fire();
    }
    try {
      return await show(
        {
          signal: signal ? AbortSignal.any([signal, orphaned.signal]) : orphaned.signal,
          mayTakeFocus,
          place: common(requesters.map(({ place }) => place)),
        },
        common(requesters.map(({ client }) => client)),
      );
    } finally {
      if (!mayTakeFocus) this.waiting--;
      listener.dispose();
    }
  }
}
