import { callerLabels, type CallOrigin } from '../calls/call';
import { log } from '../log';

/** The start of every action: it refuses one that was cancelled, and logs who asked for what. */
export function begin(action: string, { caller, signal }: CallOrigin): void {
  signal?.throwIfAborted();
  log.info(`${callerLabels[caller]}: ${action}`);
}
