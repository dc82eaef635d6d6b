import type * as vscode from 'vscode';
import { oneLine, scopeOf, shorten, summaryOf, type ServerSnapshot, type Status } from '../../../core';
import type { Services } from '../../services';
import { serverCard } from '../../ui/tooltips';
import { commandsFor } from '../../ui/commands/applicability';
import { QuestionTarget, ServerTarget } from '../../ui/commands/targets';
import { card } from '../../ui/plain-text';
import type { WaitingQuestion } from '../../ui/questions/waiting';
import { colors, icon } from '../../ui/tree/icons';
import type { TreeRow } from '../../ui/tree/keyed-tree';

type Needs = Pick<Services, 'config' | 'permissions'>;

const statusIcons: Record<Status, vscode.ThemeIcon> = {
  'pending-approval': icon('shield', colors.warning),
  disabled: icon('circle-slash', colors.off),
  disconnected: icon('circle-large-outline'),
  connecting: icon('loading~spin'),
  connected: icon('circle-large-filled', colors.good),
  'needs-auth': icon('key', colors.warning),
  error: icon('error', colors.error),
};

export function descriptionOf(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
}

/** Without its children. `refusals` is the number of those among them. */
export function serverRow(server: ServerSnapshot, refusals: number, services: Needs): TreeRow {
  const commands = commandsFor([server], services);
  const isQuiet = server.status === 'connected' || server.status === 'disconnected';
  return {
    id: JSON.stringify([server.id]),
    target: new ServerTarget(server),
    label: oneLine(server.id, 200),
    description: descriptionOf(
      refusals > 0 && `${refusals} refused`,
      commands.includes('acceptChanges') && 'tools changed',
      summaryOf(server, services),
      server.watchGlob !== undefined && 'watching',
      scopeOf(server.definition?.source, services.config.current.workspace.folders),
    ),
    iconPath: refusals > 0 && isQuiet ? icon('warning', colors.warning) : statusIcons[server.status],
    contextValue: commands.join(' '),
    tooltip: () => serverCard(server, services),
  };
}

export function waitingRow(waiting: WaitingQuestion): TreeRow {
  const { title, detail, quote } = waiting.question;
  return {
    id: waiting.id,
    target: new QuestionTarget(waiting),
    label: `Waiting: ${oneLine(title, 200)}`,
    description: oneLine(quote, 120),
    iconPath: icon('bell-dot', colors.warning),
    command: { name: 'reviewWaiting', title: 'Review' },
    tooltip: () => card(title, shorten(detail, 1000), shorten(quote, 1000)),
  };
}
