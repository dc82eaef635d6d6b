import * as vscode from 'vscode';
import { callerLabels } from '../../../core/calls/call';
import type { History, PastCall } from '../../../core/calls/history';
import { oneLine } from '../../../core/text';
import { commandOn } from '../../ui/commands/register';
import { CallNode } from '../../ui/commands/targets';
import { card } from '../../ui/plain';
import { colors, icon } from '../servers/tree-items';

const outcomes: Record<PastCall['outcome'], [label: string, icon: vscode.ThemeIcon]> = {
  ok: ['ok', icon('pass', colors.good)],
  'tool-error': ['tool error', icon('warning', colors.warning)],
  refused: ['refused', icon('circle-slash', colors.error)],
  arguments: ['wrong arguments', icon('warning', colors.warning)],
  unknown: ['no such tool', icon('question', colors.warning)],
  connection: ['connection failed', icon('debug-disconnect', colors.error)],
  cancelled: ['cancelled', icon('stop-circle')],
};

const verdicts = { allow: 'allowed', ask: 'asked', deny: 'denied' };

function itemOf(node: CallNode): vscode.TreeItem {
  const { id, name, server, tool, caller, verdict, reason, milliseconds, time } = node.call;
  const [outcome, iconPath] = outcomes[node.call.outcome];
  const duration =
    milliseconds < 1000 ? `${Math.ceil(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
  const description = [
    outcome,
    callerLabels[caller],
    verdict && verdicts[verdict],
    milliseconds > 0 && duration,
  ]
    .filter(Boolean)
    .join(' · ');
  return {
    id,
    label: oneLine(server === undefined ? name : `${server}: ${tool ?? name}`, 200),
    description,
    iconPath,
    tooltip: card(name, description, new Date(time).toLocaleString(), reason),
    contextValue: tool === undefined ? 'openCall' : 'openCall repeatCall saveCall',
    command: commandOn('openCall', 'Open Call', node),
  };
}

export function registerHistoryView(history: History): vscode.Disposable {
  return vscode.window.registerTreeDataProvider<CallNode>('patchbay.history', {
    onDidChangeTreeData: history.onDidChange,
    getChildren: (node) => (node ? [] : history.calls.map((call) => new CallNode(call))),
    getTreeItem: itemOf,
  });
}
