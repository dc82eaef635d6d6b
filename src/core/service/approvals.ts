import { requesterOf, type CallOrigin } from '../calls/call';
import { entryKey, type Definition } from '../config/entries/definition';
import type { Approval } from '../permissions/approvals';
import { abortable } from '../scheduling';
import { begin } from './begin-action';
import type { Core } from './core';

/** An approval is for an entry as the user saw it, so these take the entry itself. One that has changed since stays pending. */
export interface ApprovalService {
  /** Whether the entry may run: by an approval here, or by Claude Code's settings. */
  covers(entry: Definition): boolean;
  /** How its roots and its sandbox reach further than was approved, a line each. None for an entry that never was. */
  widenings(entry: Definition): string[];
  /** What was last approved under the entry's name. */
  earlier(entry: Definition): Approval | undefined;
  /** Approves the entries, and lists their tools. */
  approve(entries: readonly Definition[], origin: CallOrigin): Promise<void>;
  /** Approves an entry that is about to be written, and starts nothing. */
  approveAhead(entry: Definition, origin: CallOrigin): Promise<void>;
  /** Also stops the server, unless Claude Code's settings approve it too, and ends what was allowed for this window. */
  revoke(id: string, origin: CallOrigin): Promise<void>;
}

export function approvalService({
  approvals,
  servers,
  config,
}: Pick<Core, 'approvals' | 'servers' | 'config'>): ApprovalService {
  return {
    covers: (entry) => approvals.covers(entry, config.current),
    widenings: (entry) =>
      approvals.earlier(entry) || approvals.coversText(entry, config.current)
        ? approvals.widenings(entry, config.current)
        : [],
    earlier: (entry) => approvals.earlier(entry),
    async approve(entries, origin) {
      begin(`approve ${entries.map(({ name }) => name).join(', ')}`, origin);
      const approve = (): Promise<void> => abortable(servers.approve(entries), origin.signal);
      // A lone server may ask for a missing value at once. Several would interrupt the user again and again.
      const [only] = entries.map((entry) => servers.find(entryKey(entry)));
      await (only && entries.length === 1
        ? only.connection.requesters.during(requesterOf(origin), approve)
        : approve());
    },
    async approveAhead(entry, origin) {
      begin(`approve ${entry.name}`, origin);
      await approvals.approve(entry, config.current);
      servers.reconcile();
    },
    async revoke(id, origin) {
      const server = servers.get(id);
      begin(`revoke the approval of ${server.id}`, origin);
      const saved = server.definition && approvals.revoke(server.definition);
      // The server stops even if the disk is full.
      servers.reconcile();
      await Promise.all([saved, server.block && server.connection.stop()]);
    },
  };
}
