import type {
  CompleteRequestParams,
  GetPromptResult,
  ReadResourceResult,
} from '@modelcontextprotocol/client';
import type { Catalog } from '../catalog/catalog';
import type { Session } from '../connection/session';
import type { Disposable } from '../events';
import type { JsonObject } from '../json';
import type { Server } from '../servers/server';
import type { Caller } from './call';
import { refusal } from './consent';
import type { GateParts } from './gate';
import { toCallError, useServer } from './use-server';

export interface ReadOptions {
  caller: Caller;
  signal?: AbortSignal;
}

/** The way to a server's resources, prompts and instructions, under the rules on that whole server. */
export class Reader {
  constructor(
    private readonly parts: Pick<GateParts, 'config' | 'policy' | 'consent' | 'history' | 'mask'>,
  ) {}

  /** Instructions reach a model unasked, so a server that is under an ask rule gives none. */
  instructionsOf(server: Server): string | undefined {
    return !server.hold && this.parts.policy.decideServer(server).verdict === 'allow'
      ? server.catalog?.instructions
      : undefined;
  }

  list(server: Server, options: ReadOptions): Promise<Catalog> {
    return this.read(server, 'resources/list', {}, options, (session) => session.list(options));
  }

  readResource(server: Server, uri: string, options: ReadOptions): Promise<ReadResourceResult> {
    return this.read(server, 'resources/read', { uri }, options, (session) =>
      session.readResource(uri, options),
    );
  }

  /** For a document that follows its resource. Updates can come at any rate, so they are neither asked about nor recorded. */
  async rereadResource(server: Server, uri: string): Promise<ReadResourceResult | undefined> {
    const { state } = server.connection;
    if (state.kind !== 'connected' || this.parts.policy.decideServer(server).verdict !== 'allow')
      return undefined;
    return state.session.readResource(uri, {}).catch(() => undefined);
  }

  getPrompt(
    server: Server,
    name: string,
    args: Record<string, string>,
    options: ReadOptions,
  ): Promise<GetPromptResult> {
    return this.read(server, 'prompts/get', { name, arguments: args }, options, (session) =>
      session.getPrompt(name, args, options),
    );
  }

  /** Completions come at each key press, too often to ask, so there are none where the rules would ask. */
  async complete(server: Server, request: CompleteRequestParams, signal: AbortSignal): Promise<string[]> {
    if (this.parts.policy.decideServer(server).verdict !== 'allow') return [];
    return useServer(server, (session) => session.complete(request, { signal }), signal).catch(() => []);
  }

  /** Reports that a resource changed, for as long as the present connection lasts. It gives no content. */
  async watchResource(server: Server, uri: string, onUpdate: () => void): Promise<Disposable | undefined> {
    const { state } = server.connection;
    return state.kind === 'connected'
      ? state.session.watchResource(uri, onUpdate).catch(() => undefined)
      : undefined;
  }

  private async read<T extends object>(
    server: Server,
    method: string,
    args: JsonObject,
    { caller, signal }: ReadOptions,
    send: (session: Session) => Promise<T>,
  ): Promise<T> {
    const { config, policy, consent, history, mask } = this.parts;
    await config.settle();
    const decision = policy.decideServer(server);
    const subject = `Reading from ${server.id}`;
    const call = { caller, server: server.id, name: method, args, decision, milliseconds: 0 };
    try {
      if (decision.verdict === 'deny') throw refusal(subject, decision);
      if (decision.verdict === 'ask' && !server.hold) {
        await consent.obtain(
          subject,
          { server, tool: undefined, arguments: args, caller },
          () => policy.decideServer(server),
          signal,
        );
      }
      const start = performance.now();
      const outcome = await useServer(server, send, signal);
      history.record({ ...call, milliseconds: performance.now() - start, outcome });
      return outcome;
    } catch (error) {
      const failure = toCallError(error, server, signal, mask);
      history.record({ ...call, outcome: failure });
      throw failure;
    }
  }
}
