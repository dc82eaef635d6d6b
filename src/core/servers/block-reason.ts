import type { Config } from '../config/assemble';
import { serves } from '../config/sources/source';
import type { Machine } from '../config/workspace';
import type { Confinement } from '../confinement/confinement';
import type { Approvals } from '../permissions/approvals';
import { refusalByLists, type ListedServer } from '../permissions/server-lists';
import type { BlockReason } from './snapshot';

const disabled: BlockReason = { kind: 'disabled', reason: 'It is disabled. Enable it in the MCP view.' };

function blockedBySwitch(isOn: boolean, switchLoss: string | undefined): BlockReason | undefined {
  if (!isOn) return disabled;
  if (switchLoss === undefined) return undefined;
  const reason = `It stays off until you enable it, since Patchbay cannot tell whether you disabled it. ${switchLoss}`;
  return { kind: 'disabled', reason };
}

interface BlockContext {
  config: Config;
  machine: Machine;
  approvals: Approvals;
  confinement: Confinement | undefined;
  /** The user's last choice in our interface, if any. */
  switchedOn: boolean | undefined;
  /** Why such a choice may have been lost. */
  switchLoss: string | undefined;
}

/** An in-process server has no definition. */
export function blockReasonOf(
  server: ListedServer,
  { config, machine, approvals, confinement, switchedOn, switchLoss }: BlockContext,
): BlockReason | undefined {
  const { definition } = server;
  if (definition && !definition.entry)
    return { kind: 'invalid', reason: definition.fault ?? 'Its entry cannot be loaded.' };
  const refusal = refusalByLists(server, config, machine);
  if (refusal) return { kind: 'disabled-elsewhere', reason: `${refusal.reason} Change that list to use it.` };
  if (!definition?.entry) return blockedBySwitch(switchedOn ?? true, switchLoss);
  const { name, entry, source } = definition;

  for (const { source: file, rejected, switchedOff } of config.claude) {
    if (!serves(source, file.folder)) continue;
    const isRejected = source.scope === 'project' && rejected.includes(name);
    if (!isRejected && !switchedOff.includes(name)) continue;
    const key = isRejected ? 'disabledMcpjsonServers' : 'disabledMcpServers';
    return {
      kind: 'disabled-elsewhere',
      reason: `It is listed under "${key}" in ${file.path}. Remove it there to use it.`,
    };
  }
  const switched = blockedBySwitch(switchedOn ?? !entry.disabled, switchLoss);
  if (switched) return switched;

  if (entry.type !== 'stdio' && entry.url === '')
    return { kind: 'not-configured', reason: 'Its "url" is empty. Fill it in.' };
  if (entry.type === 'ws') {
    return {
      kind: 'unsupported',
      reason: 'It uses WebSocket, which Patchbay does not connect. Use its HTTP address if it has one.',
    };
  }
  if (!source.shared) return undefined;
  if (!config.workspace.trusted) {
    return {
      kind: 'untrusted',
      reason: 'It comes with this workspace, which is not trusted. Trust the workspace, then approve it.',
    };
  }
  if (approvals.covers(definition, config, confinement)) return undefined;
  const cause = approvals.coversText(definition, config)
    ? 'Its roots or its sandbox reach further than was approved'
    : approvals.earlier(definition)
      ? 'Its entry changed since it was approved'
      : 'It comes with the repository and is not approved yet';
  return { kind: 'unapproved', reason: `${cause}. Review and approve it.` };
}
