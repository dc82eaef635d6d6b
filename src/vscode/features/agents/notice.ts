import * as vscode from 'vscode';
import { agentLabels, coalesce, logged } from '../../../core';
import type { Services } from '../../services';
import { tell } from '../../ui/notifications';
import { guardAgent } from './actions';
import type { AgentStatuses } from './statuses';

export type Needs = Pick<Services, 'context' | 'onChange' | 'permissions' | 'servers'>;

const toldKey = 'told.unguardedAgents';

/** Says once in each workspace that an agent does not obey its rules. */
export function registerUnguardedNotice(statuses: AgentStatuses, services: Needs): vscode.Disposable {
  const { context, permissions, servers } = services;
  const isTold = (): boolean => context.workspaceState.get(toldKey) === true;
  const tellOnce = async (): Promise<void> => {
    if (isTold() || servers.all.length === 0 || !permissions.hasRestrictions) return;
    await statuses.check('stale');
    const unguarded = statuses.found.filter(({ state }) => state.kind === 'unguarded');
    if (isTold() || unguarded.length === 0) return;
    void context.workspaceState.update(toldKey, true);
    const names = unguarded.map(({ id }) => agentLabels[id]).join(' and ');
    const guardAll = async (): Promise<void> => {
      for (const { id } of unguarded) await guardAgent(id, statuses);
    };
    tell(
      `${names} ${unguarded.length > 1 ? 'are' : 'is'} not guarded, and may run tools that your rules deny or ask about.`,
      {
        [`Guard ${names}`]: guardAll,
        'Show Agents': () => vscode.commands.executeCommand('patchbay.agents.focus'),
      },
      vscode.window.showWarningMessage,
    );
  };
  // A trial starts processes, which activation must not wait for.
  const tellSoon = coalesce(1000, () => void tellOnce().catch(logged('The agents could not be checked')));
  tellSoon();
  return vscode.Disposable.from(tellSoon, services.onChange(['config'], tellSoon));
}
