import type { Transport } from '@modelcontextprotocol/client';
import type { Failure } from './failure';

/** One try at reaching a server: a transport, with what its kind knows about errors and about ending. */
export interface Link {
  transport: Transport;
  /** Why the transport closed by itself, if it knows. */
  closeCause(): Failure | undefined;
  /** The failure that a request's error amounts to, where the connection is at fault and not the request. */
  explain(error: unknown): Failure | undefined;
  /** Resolves when nothing is left running. */
  end(): Promise<void>;
}

/** The way to one server, by one kind of transport. */
export interface Route {
  kind: 'stdio' | 'http' | 'sse' | 'in-process';
  link(): Promise<Link>;
  /** Why a start failed, or ran out of time, in the user's words. */
  explainStart(error: unknown): Promise<Failure>;
  explainTimeout(seconds: number): Failure;
  /** Another way to try after this error. */
  fallback?(error: unknown): Route | undefined;
}
