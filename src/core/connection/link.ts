import type { Transport } from '@modelcontextprotocol/client';
import type { Failure } from './failure';

/** One connection attempt: a transport, plus how to explain its errors and how to shut it down. */
export interface Link {
  transport: Transport;
  /** Why the transport closed by itself, if it knows. */
  closeCause(): Failure | undefined;
  /** Explains a request's error if the connection is at fault. Returns undefined if the request itself is. */
  explain(error: unknown): Failure | undefined;
  /** Resolves when nothing is left running. */
  end(): Promise<void>;
}

/** How to reach one server over one kind of transport. */
export interface Route {
  kind: 'stdio' | 'http' | 'sse' | 'in-process';
  link(): Promise<Link>;
  /** Why a start failed, or ran out of time, in the user's words. */
  explainStart(error: unknown): Promise<Failure>;
  explainTimeout(seconds: number): Failure;
  /** Another transport to try after this error, such as SSE after Streamable HTTP. */
  fallback?(error: unknown): Route | undefined;
}
