import { existsSync } from 'node:fs';
import type { Config } from '../../config/assemble';
import type { Machine } from '../../config/workspace';
import { messageOf } from '../../errors';
import { fingerprint, stringsOf, valueAt } from '../../json';
import type { AgentId } from '../agent';
import { entryFor, switchListsFor } from './agent-files';
import { canReplace, ownCopiesOf } from './own-copies';
import { valueIn } from './places';
import { connectionsIn, projectKeyOf, recordsFileIn, type Connection } from './records';

/** Copies that a connected agent may run all the same, which only the guard covers. */
export interface OwnCopies {
  names: string[];
  reason: string;
}

export type ConnectionState =
  | { kind: 'not-connected' }
  | { kind: 'connected'; ownCopies: OwnCopies[] }
  /** Connecting again mends it. */
  | { kind: 'broken'; reason: string };

interface Context {
  machine: Machine;
  config: Config;
  stateFolder: string;
  launcher: string;
}

const reasons = {
  unusable: 'Patchbay cannot run them for it.',
  notOff: 'Their switches were taken out, or git tracks the file that would hold them.',
  copilot:
    "Copilot obeys the switches only in a folder that it trusts, and VS Code's chat may not obey them at all.",
};

function connectionsOf(
  agent: AgentId,
  { config, machine, stateFolder }: Context,
): [string, Connection | undefined][] {
  const all = connectionsIn(stateFolder).filter((each) => each.agent === agent);
  return config.workspace.folders.map((folder) => {
    const key = projectKeyOf(folder, machine.home);
    return [folder, all.find(({ project }) => project === key)];
  });
}

/** The files on which the state rests. */
export function connectionFilesOf(agent: AgentId, context: Context): string[] {
  const places = connectionsOf(agent, context).flatMap(([, each]) =>
    [each?.entry ?? [], each?.switches ?? []].flat(),
  );
  return [recordsFileIn(context.stateFolder), ...new Set(places.map(({ path }) => path))];
}

async function ownCopiesIn(
  agent: AgentId,
  folder: string,
  { config, machine }: Context,
): Promise<OwnCopies[]> {
  const found: OwnCopies[] = [];
  for (const copy of ownCopiesOf(agent, projectKeyOf(folder, machine.home), config, machine.home)) {
    const lists = await Promise.all(
      switchListsFor(agent, copy, copy.source.folder ?? folder, machine).map(valueIn),
    );
    const isOff = lists.some((names) => stringsOf(names).includes(copy.name));
    const reason = isOff
      ? agent === 'copilot' && reasons.copilot
      : reasons[canReplace(copy) ? 'notOff' : 'unusable'];
    if (reason) found.push({ names: [copy.name], reason });
  }
  return found;
}

export async function checkConnection(agent: AgentId, context: Context): Promise<ConnectionState> {
  const connections = connectionsOf(agent, context);
  if (connections.every(([, connection]) => !connection)) return { kind: 'not-connected' };
  const { command, args } = entryFor(agent, context.launcher);
  const copies: OwnCopies[] = [];
  try {
    for (const [folder, connection] of connections) {
      if (!connection?.entry) throw new Error(`It is not connected in ${folder}.`);
      const entry = await valueIn(connection.entry);
      if (
        fingerprint(['command', 'args'].map((key) => valueAt(entry, [key]))) !== fingerprint([command, args])
      )
        throw new Error(`Patchbay's entry in ${connection.entry.path} is missing, or was changed.`);
      copies.push(...(await ownCopiesIn(agent, folder, context)));
    }
    if (!existsSync(context.launcher)) throw new Error(`The program ${context.launcher} is missing.`);
  } catch (error) {
    return { kind: 'broken', reason: messageOf(error) };
  }
  const ownCopies = Object.values(reasons).flatMap((reason) => {
    const names = new Set(copies.flatMap((each) => (each.reason === reason ? each.names : [])));
    return names.size > 0 ? { names: [...names], reason } : [];
  });
  return { kind: 'connected', ownCopies };
}
