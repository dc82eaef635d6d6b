import * as vscode from 'vscode';
import { messageOf } from '../../../core';
import { KeyedTree } from '../../ui/tree/keyed-tree';
import { agentRow, type Needs } from './rows';
import type { AgentStatuses } from './statuses';

/** The files are other programs', in folders that may not exist yet, so the view looks at them while it is visible. */
const pollMilliseconds = 1000;

export function registerAgentsView(statuses: AgentStatuses, services: Needs): vscode.Disposable {
  const tree = new KeyedTree(() =>
    statuses.isKnown ? statuses.found.map((status) => agentRow(status, statuses, services)) : [],
  );
  const view = vscode.window.createTreeView('patchbay.agents', { treeDataProvider: tree });
  let hasNone = false;
  const redraw = (): void => {
    tree.refresh();
    if (hasNone === (statuses.isKnown && statuses.found.length === 0)) return;
    hasNone = !hasNone;
    void vscode.commands.executeCommand('setContext', 'patchbay.hasNoAgents', hasNone);
  };
  const check = (which: 'stale' | 'all'): void =>
    void statuses
      .check(which)
      .then(
        () => (view.message = undefined),
        (error: unknown) => (view.message = messageOf(error)),
      )
      .then(redraw);

  let timer: NodeJS.Timeout | undefined;
  const follow = (): void => {
    clearInterval(timer);
    if (!view.visible) return;
    timer = setInterval(check, pollMilliseconds, 'stale');
    check('all');
  };
  follow();
  return vscode.Disposable.from(
    view,
    view.onDidChangeVisibility(follow),
    statuses.onDidChange(redraw),
    new vscode.Disposable(() => clearInterval(timer)),
  );
}
