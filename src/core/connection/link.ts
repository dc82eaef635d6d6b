import type { Transport } from '@modelcontextprotocol/client';
import type { RefusalLog } from '../sandbox/refusal-log';
import type { StepQueue } from '../turns';
import type { Failure } from './failure';

export type Inbox = Readonly<Pick<StepQueue, 'backlog'>>;

/** One connection attempt: a transport, plus how to explain its errors and how to shut it down. */
export interface Link {
  transport: Transport;
  /** Only for a server in a sandbox. */
  refusals?: RefusalLog;
  /** Why the transport closed by itself, if it knows. */
  closeCause(): Failure | undefined;
  /** Explains a request's error if the connection is at fault. Returns undefined if the request itself is. */
  explain(error: unknown): Failure | undefined;
  /** What has come since the last message and is none, as a sentence. */
  seen?(): string | undefined;
  /**
   * Whether the server has forgotten the session. An error alone cannot tell, since a tool may cause the same
   * status, so `ping` sends another request.
   */
  explainExpiry?(error: unknown, ping: () => Promise<unknown>): Promise<Failure | undefined>;
  /** Resolves when nothing is left running. */
  end(): Promise<void>;
}

/** How to reach one server over one kind of transport. */
export interface Route {
  kind: 'stdio' | 'http' | 'sse' | 'in-process';
  /** Messages wait in `inbox` until they are handled. A link reads no more while that has a backlog. */
  link(inbox: Inbox): Promise<Link>;
  /** Why a start failed, or ran out of time, in the user's words. */
  explainStart(error: unknown): Promise<Failure>;
  /** `seen` is a sentence on what the server sent in place of an answer. */
  explainTimeout(seconds: number, seen: string | undefined): Failure;
  /** Another transport to try after this error, such as SSE after Streamable HTTP. */
  fallback?(error: unknown): Route | undefined;
}
