import * as vscode from 'vscode';
import { callerLabelOf, oneLine, type PastCall } from '../../../core';
import type { Services } from '../../services';
import { CallTarget } from '../../ui/commands/targets';
import { card } from '../../ui/plain-text';
import { colors, icon } from '../../ui/tree/icons';
import { KeyedTree, type TreeRow } from '../../ui/tree/keyed-tree';

const outcomes: Record<PastCall['outcome'], [label: string, icon: vscode.ThemeIcon]> = {
  ok: ['ok', icon('pass', colors.good)],
  'tool-error': ['tool error', icon('warning', colors.warning)],
  ran: ['ran', icon('pass')],
  unreported: ['no outcome', icon('circle-large-outline')],
  refused: ['refused', icon('circle-slash', colors.error)],
  arguments: ['wrong arguments', icon('warning', colors.warning)],
  unknown: ['no such tool', icon('question', colors.warning)],
  connection: ['connection failed', icon('debug-disconnect', colors.error)],
  cancelled: ['cancelled', icon('stop-circle')],
};

const verdicts = { allow: 'allowed', ask: 'asked', deny: 'denied' };

const unreported =
  'The agent has not said how it ended. It may be running, have been declined, or have failed.';

function callRow(call: PastCall): TreeRow {
  const { id, name, server, tool, verdict, reason, milliseconds, time } = call;
  // A later release may have recorded the call, with an outcome that this one does not know.
  const [outcome, iconPath] = Object.hasOwn(outcomes, call.outcome)
    ? outcomes[call.outcome]
    : [call.outcome, icon('question')];
  const duration =
    milliseconds < 1000 ? `${Math.ceil(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
  const description = [
    outcome,
    callerLabelOf(call),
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
    target: new CallTarget(call),
    tooltip: () =>
      card(
        name,
        description,
        new Date(time).toLocaleString(),
        reason,
        call.outcome === 'unreported' && unreported,
      ),
    contextValue: tool === undefined ? 'openCall' : 'openCall repeatCall saveCall writeRule',
    command: { name: 'openCall', title: 'Open Call' },
  };
}

export function registerHistoryView({
  history,
  onChange,
}: Pick<Services, 'history' | 'onChange'>): vscode.Disposable {
  const tree = new KeyedTree(() => history.calls.map(callRow));
  return vscode.Disposable.from(
    vscode.window.registerTreeDataProvider('patchbay.history', tree),
    onChange(['history'], () => tree.refresh()),
  );
}
