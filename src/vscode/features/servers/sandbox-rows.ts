import { randomUUID } from 'node:crypto';
import { basename, dirname, join, relative } from 'node:path';
import * as vscode from 'vscode';
import { agentLabels, isInside, oneLine, type Refusal, type ServerSnapshot } from '../../../core';
import type { AgentCopy, Services } from '../../services';
import { AgentTarget, RefusalTarget } from '../../ui/commands/targets';
import { card } from '../../ui/plain-text';
import { abilityOf } from '../../ui/refusals';
import { colors, icon } from '../../ui/tree/icons';
import type { TreeRow } from '../../ui/tree/keyed-tree';
import { descriptionOf } from './rows';

type Needs = Pick<Services, 'agentCopies' | 'host'>;

/** The editor turns a row's id into its target for whoever runs a command with it, so these ids cannot be guessed. */
const salt = randomUUID();

const looks: Record<Refusal['kind'], { title: string; iconId: string }> = {
  host: { title: 'Host refused', iconId: 'globe' },
  write: { title: 'Write refused', iconId: 'edit' },
  read: { title: 'Read refused', iconId: 'eye-closed' },
  socket: { title: 'Socket refused', iconId: 'debug-disconnect' },
};

/** The folder that holds a path, as short as it can be said. Empty for the workspace's own. */
function placeOf(path: string, home: string): string {
  const folder = dirname(vscode.workspace.asRelativePath(path));
  if (folder === '.') return '';
  return folder === dirname(path) && isInside(home, folder) ? join('~', relative(home, folder)) : folder;
}

/** It names what Allow would grant, which can be the folder of the file that was refused. */
function refusalRow(server: ServerSnapshot, refusal: Refusal, { host }: Needs): TreeRow {
  const { kind, target, message, grant } = refusal;
  const subject = grant?.item ?? target;
  const { title, iconId } = looks[kind];
  const isHost = kind === 'host';
  return {
    id: JSON.stringify([server.key, salt, kind, subject]),
    target: new RefusalTarget(server, refusal),
    label: oneLine(isHost ? subject : basename(subject) || subject, 300),
    description: isHost
      ? 'refused'
      : descriptionOf(`${kind} refused`, oneLine(placeOf(subject, host.home), 300)),
    iconPath: icon(iconId, colors.warning),
    contextValue: grant ? 'allowRefusal dismissRefusal' : 'dismissRefusal',
    command: { name: 'reviewRefusal', title: 'Review' },
    accessibilityInformation: { label: oneLine(`${title}: ${subject}`, 600) },
    tooltip: () => card(title, message, grant && `Allow lets ${server.id} ${abilityOf(grant)}.`),
  };
}

function copyRow(server: ServerSnapshot, { agent, despiteConnection }: AgentCopy): TreeRow {
  const name = agentLabels[agent];
  const id = JSON.stringify([server.key, 'copy', agent]);
  if (despiteConnection !== undefined)
    return {
      id,
      label: `${name} may run its own copy`,
      iconPath: icon('info'),
      tooltip: () =>
        card(`${name} is connected, but may still run ${server.name} outside the sandbox`, despiteConnection),
    };
  return {
    id,
    target: new AgentTarget(agent),
    label: `Not sandboxed in ${name}`,
    iconPath: icon('warning', colors.warning),
    contextValue: 'connectAgent',
    command: { name: 'offerConnection', title: 'Connect…' },
    tooltip: () =>
      card(
        `${name} runs its own copy of ${server.name}, outside the sandbox`,
        'Connect it in this project, and it uses the sandboxed one through Patchbay.',
      ),
  };
}

/** What the sandbox has refused, and who runs the server outside it. */
export function sandboxRows(server: ServerSnapshot, refusals: readonly Refusal[], needs: Needs): TreeRow[] {
  const { definition, confinement } = server;
  if (!definition || !confinement?.sandbox) return [];
  // A new refusal goes last, so that no row moves under the pointer.
  return [
    ...needs.agentCopies.copiesOf(definition).map((copy) => copyRow(server, copy)),
    ...refusals.map((refusal) => refusalRow(server, refusal, needs)),
  ];
}
