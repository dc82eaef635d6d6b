import type { ConfigStore } from '../config/store';
import type { Session } from '../connection/session';
import type { User } from '../host';
import { fingerprint } from '../json';
import { log } from '../log';
import { isForClients } from '../permissions/decision';
import type { Policy } from '../permissions/policy';
import type { Requester } from '../questions';
import type { ServerManager } from '../servers/manager';
import type { Server } from '../servers/server';
import { CallError, type CallPrompt } from './call';
import { obtainConsent, refusal } from './consent';
import { useServer } from './use-server';

export interface AuthorizeParts {
  config: Pick<ConfigStore, 'settle'>;
  servers: Pick<ServerManager, 'has' | 'revision' | 'onDidChange'>;
  policy: Pick<Policy, 'revision' | 'onDidChange' | 'allowForWindow'>;
  user: Pick<User, 'confirmCall'>;
}

export interface GuardedRequest {
  server: Server;
  /** What an error calls it. */
  subject: string;
  requester: Requester;
  /** The request and its verdict as things stand now. Throws when it could not run, whatever the user said. */
  assess(): CallPrompt;
  /** Whether the user has answered this very question already. */
  isAgreed?: (prompt: CallPrompt) => boolean;
}

/** An answer holds for one entry, one version of a tool and one reason to ask. */
interface Terms extends Pick<CallPrompt, 'tool'> {
  entry: string;
  reason: string;
}

function termsOf({ server, tool, decision }: CallPrompt): Terms {
  return { tool, entry: fingerprint(server.definition?.entry), reason: decision.reason };
}

function hasSameTerms(terms: Terms | undefined, prompt: CallPrompt): boolean {
  const now = termsOf(prompt);
  return now.tool === terms?.tool && now.entry === terms?.entry && now.reason === terms.reason;
}

/**
 * The one authorization of a tool call, a resource or a prompt. Rules can change while a question waits, and
 * a server lists its tools anew as it starts, so the request is decided again after every such change.
 */
export class Authorizer {
  private agreed: Terms | undefined;
  private decidedAt: number | undefined;
  private mayTakeFocus: boolean;

  constructor(
    private readonly parts: AuthorizeParts,
    private readonly request: GuardedRequest,
  ) {
    this.mayTakeFocus = request.requester.isByHand === true;
  }

  /** Runs `send` in the same turn of the event loop as a decision that allows it. */
  async run<T>(send: (session: Session) => Promise<T>): Promise<T> {
    const { server, requester } = this.request;
    const question = this.openQuestion();
    if (question) await this.authorize(question);
    // A start can take long enough for the user to move on.
    this.mayTakeFocus = false;
    const sendIfCurrent = (session: Session): Promise<T> => {
      const settling = this.parts.config.settle();
      if (!settling && this.decidedAt === this.revision) return send(session);
      return this.sendAfter(settling, () => send(session));
    };
    return await useServer(server, sendIfCurrent, requester);
  }

  private async sendAfter<T>(settling: Promise<void> | undefined, send: () => Promise<T>): Promise<T> {
    await settling;
    while (this.decidedAt !== this.revision) await this.authorize(this.openQuestion());
    return send();
  }

  /** Goes up with every change that could alter a decision. */
  private get revision(): number {
    return this.parts.servers.revision + this.parts.policy.revision;
  }

  private async authorize(first: CallPrompt | undefined): Promise<void> {
    for (let prompt = first; prompt; prompt = this.openQuestion()) {
      await this.ask(prompt);
      await this.parts.config.settle();
    }
  }

  private assess(): CallPrompt {
    const { server } = this.request;
    const obstacle = this.parts.servers.has(server) ? server.block?.reason : 'It has been removed.';
    if (obstacle !== undefined) throw new CallError('refused', `${server.id}: ${obstacle}`);
    return this.request.assess();
  }

  /** Undefined when the request may be sent. Throws when it may not. */
  private openQuestion(): CallPrompt | undefined {
    const { server, subject, requester, isAgreed } = this.request;
    requester.signal?.throwIfAborted();
    const prompt = this.assess();
    const { verdict } = prompt.decision;
    if (verdict === 'deny') throw refusal(subject, prompt.decision);
    if (verdict === 'ask' && !hasSameTerms(this.agreed, prompt)) {
      // Only a question leaves the core, so only a question pays for a snapshot.
      const question = { ...prompt, server: server.snapshot };
      if (!isAgreed?.(question)) return question;
    }
    this.decidedAt = this.revision;
    return undefined;
  }

  /** Resolves when the user agrees, or as soon as this is no longer the question to ask. */
  private async ask(prompt: CallPrompt): Promise<void> {
    const { servers, policy, user } = this.parts;
    const { server, subject, requester } = this.request;
    const terms = termsOf(prompt);
    const outdated = new AbortController();
    const check = (): void => {
      try {
        const now = this.assess();
        if (now.decision.verdict !== 'ask' || !hasSameTerms(terms, now)) outdated.abort();
      } catch (error) {
        // The next decision meets the same error, and reports it.
        log.debug('A waiting question is outdated', error);
        outdated.abort();
      }
    };
    const listeners = [servers.onDidChange(check), policy.onDidChange(check)];
    const signal = AbortSignal.any([outdated.signal, ...(requester.signal ? [requester.signal] : [])]);
    const place = requester.place ?? (isForClients(prompt.decision) ? requester.client?.consent : undefined);
    if (!place) requester.onWaitForHost?.();
    try {
      const answer = await obtainConsent(user, subject, prompt, {
        signal,
        mayTakeFocus: this.mayTakeFocus,
        place,
      });
      if (answer === 'window' && prompt.tool) policy.allowForWindow(server, prompt.tool);
      this.agreed = terms;
    } catch (error) {
      if (error instanceof CallError || !outdated.signal.aborted) throw error;
    } finally {
      this.mayTakeFocus = false;
      for (const listener of listeners) listener.dispose();
    }
  }
}
