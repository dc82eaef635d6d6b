import * as vscode from 'vscode';
import { agentLabels, type AgentId } from '../../../core';
import type { Services } from '../../services';
import { answered } from '../../ui/cancellation';
import { tell } from '../../ui/notifications';
import { showPick } from '../../ui/pickers/show-pick';
import { plain } from '../../ui/plain-text';
import type { AgentStatuses } from './statuses';

/** A running command-line agent has read its hooks already. */
const restartAdvice: Record<AgentId, string> = {
  copilot: 'Restart any running Copilot CLI.',
  claude: 'Restart it if it is running.',
};

/** Resolves with whether the agent is guarded now. */
export async function guardAgent(agent: AgentId, statuses: AgentStatuses): Promise<boolean> {
  const state = (await statuses.change(agent, 'guard'))?.state;
  if (state?.kind === 'guarded') tell(`${agentLabels[agent]} is guarded. ${restartAdvice[agent]}`);
  else if (state)
    tell(
      `The hook is installed, but ${agentLabels[agent]} is not guarded. ${state.reason}`,
      {},
      vscode.window.showWarningMessage,
    );
  return state?.kind === 'guarded';
}

export async function unguardAgent(agent: AgentId, statuses: AgentStatuses): Promise<void> {
  if (!(await statuses.change(agent, 'unguard'))) return;
  tell(`${agentLabels[agent]} is no longer guarded, in any project.`, {
    Undo: () => guardAgent(agent, statuses),
  });
}

export async function connectAgent(agent: AgentId, statuses: AgentStatuses): Promise<void> {
  const connection = (await statuses.change(agent, 'connect'))?.connection;
  if (connection?.kind === 'broken') tell(connection.reason, {}, vscode.window.showWarningMessage);
  else if (connection && statuses.hasUnapprovedServers)
    tell(`${agentLabels[agent]} is connected. It gets a server once you approve it.`, {
      'Approve Servers…': () => vscode.commands.executeCommand('patchbay.approveServers'),
    });
  else if (connection) tell(`${agentLabels[agent]} is connected. ${restartAdvice[agent]}`);
}

/** For a row that does not say that a click on it connects. */
export async function offerConnection(
  agent: AgentId,
  statuses: AgentStatuses,
  { dialogs }: Pick<Services, 'dialogs'>,
): Promise<void> {
  await answered(
    dialogs.ask({
      title: `Connect ${agentLabels[agent]} in this project?`,
      detail:
        "It runs its own copies of the servers, outside any sandbox. Connecting gives it Patchbay's gateway in their place, and guards it. The Agents view has the way back.",
      choices: ['Connect'],
    }),
  );
  await connectAgent(agent, statuses);
}

export async function disconnectAgent(agent: AgentId, statuses: AgentStatuses): Promise<void> {
  if (!(await statuses.change(agent, 'disconnect'))) return;
  tell(`${agentLabels[agent]} runs its own copies again.`, { Undo: () => connectAgent(agent, statuses) });
}

/** It also offers an agent that was not found, since that can be installed in a place that we do not know. */
export async function pickAgent(statuses: AgentStatuses): Promise<AgentId> {
  const items = statuses.check('all').then(() =>
    statuses.all.map(({ id, isFound, state, hookFiles }) => ({
      id,
      label: agentLabels[id],
      description: isFound ? state.kind : 'not found on this machine',
      detail: plain(
        `${state.kind === 'guarded' ? 'The hook is in' : 'Adds a hook to'} ${hookFiles.join(' and ')}`,
      ),
    })),
  );
  const options = {
    title: 'Guard Agent',
    placeHolder: 'The agent to hold to your deny and ask rules, in every project',
  };
  return (await answered(showPick(items, options))).id;
}
