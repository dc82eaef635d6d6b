import { randomUUID } from 'node:crypto';
import { basename, dirname } from 'node:path';
import { agentLabels, oneLine, type Refusal, type ServerSnapshot } from '../../../core';
import type { AgentCopy, Services } from '../../services';
import { AgentTarget, RefusalTarget } from '../../ui/commands/targets';
import { card } from '../../ui/plain-text';
import { abilityOf } from '../../ui/refusals';
import { colors, icon } from '../../ui/tree/icons';
import type { TreeRow } from '../../ui/tree/keyed-tree';

type Needs = Pick<Services, 'agentCopies'>;

/** The editor turns a row's id into its target for whoever runs a command with it, so these ids cannot be guessed. */
const salt = randomUUID();

const titles: Record<Refusal['kind'], string> = {
  host: 'Host refused',
  write: 'Write refused',
  read: 'Read refused',
};

/** It names what Allow would grant, which can be the folder of the file that was refused. */
function refusalRow(server: ServerSnapshot, refusal: Refusal): TreeRow {
  const { kind, target, message, grant } = refusal;
  const subject = grant?.item ?? target;
  const isHost = kind === 'host';
  return {
    id: JSON.stringify([server.key, salt, kind, subject]),
    target: new RefusalTarget(server, refusal),
    label: oneLine(isHost ? subject : basename(subject) || subject, 300),
    description: isHost ? 'refused' : oneLine(`${kind} refused · ${dirname(subject)}`, 300),
    iconPath: icon(isHost ? 'globe' : kind === 'write' ? 'edit' : 'eye-closed', colors.warning),
    contextValue: grant ? 'allowRefusal dismissRefusal' : 'dismissRefusal',
    command: { name: 'reviewRefusal', title: 'Review' },
    accessibilityInformation: { label: oneLine(`${titles[kind]}: ${subject}`, 600) },
    tooltip: () => card(titles[kind], message, grant && `Allow lets ${server.id} ${abilityOf(grant)}.`),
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
    ...refusals.map((refusal) => refusalRow(server, refusal)),
  ];
}
