import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { annotationLabels, tokensOf } from '../../../core/catalog/tool';
import type { Verdict } from '../../../core/permissions/rule';
import type { Status } from '../../../core/servers/snapshot';
import { scopeOf, summaryOf, tokensLabel } from '../../../core/servers/summary';
import { oneLine, shorten } from '../../../core/text';
import type { Workbench } from '../../services';
import { serverCard, toolCard, verdictLabels } from '../../ui/cards';
import { commandsFor, toolCommands } from '../../ui/commands/applicability';
import { commandOn } from '../../ui/commands/register';
import {
  GroupNode,
  NoteNode,
  PromptNode,
  ResourceNode,
  ServerNode,
  ToolNode,
  WaitingNode,
  type TreeNode,
} from '../../ui/commands/targets';
import { card } from '../../ui/plain';

export function icon(id: string, color?: string): vscode.ThemeIcon {
  return new vscode.ThemeIcon(id, color === undefined ? undefined : new vscode.ThemeColor(color));
}

export const colors = {
  good: 'testing.iconPassed',
  warning: 'list.warningForeground',
  error: 'list.errorForeground',
  off: 'disabledForeground',
};

const statusIcons: Record<Status, vscode.ThemeIcon> = {
  'pending-approval': icon('shield', colors.warning),
  disabled: icon('circle-slash', colors.off),
  disconnected: icon('circle-large-outline'),
  connecting: icon('loading~spin'),
  connected: icon('circle-large-filled', colors.good),
  'needs-auth': icon('key', colors.warning),
  error: icon('error', colors.error),
};

const verdictIcons: Record<Verdict, vscode.ThemeIcon> = {
  allow: icon('tools', colors.good),
  ask: icon('tools'),
  deny: icon('circle-slash', colors.error),
};

const noteIcons = {
  error: icon('error', colors.error),
  warning: icon('warning', colors.warning),
  info: icon('info'),
};

/** Other code can run a row's command by the row's id, and a tool that is run from its row counts as run by hand. */
const salt = randomUUID();

function line(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
}

function serverItem({ server }: ServerNode, workbench: Workbench): vscode.TreeItem {
  const { bay, copies } = workbench;
  const commands = commandsFor([server], workbench);
  return {
    id: JSON.stringify([server.id]),
    label: oneLine(server.id, 200),
    description: line(
      commands.includes('acceptChanges') && 'tools changed',
      copies.isUnguarded(server) && 'unguarded copy',
      summaryOf(server, bay),
      commands.includes('unwatchServer') && 'watching',
      scopeOf(server.definition?.source, bay.config.current.workspace.folders),
    ),
    iconPath: statusIcons[server.status],
    contextValue: commands.join(' '),
  };
}

function toolItem(node: ToolNode, { bay }: Workbench): vscode.TreeItem {
  const { server, tool } = node;
  const { verdict } = bay.policy.decide(server, tool);
  const hasChanged = bay.policy.hasChanged(server, tool);
  const canRun = !server.block && !bay.policy.isHidden(server, tool);
  return {
    id: `${salt} ${tool.fullName}`,
    label: oneLine(tool.name, 200),
    description: line(
      hasChanged && 'changed',
      verdictLabels[verdict],
      ...annotationLabels(tool),
      tokensLabel(tokensOf([tool])),
      oneLine(tool.description ?? '', 120),
    ),
    iconPath: hasChanged ? icon('diff-modified', colors.warning) : verdictIcons[verdict],
    contextValue: [
      ...toolCommands,
      ...(canRun ? ['runTool'] : []),
      ...(hasChanged ? ['showChanges', 'acceptChanges'] : []),
    ].join(' '),
    command: commandOn('openTool', 'Open Tool', node),
  };
}

function waitingItem(node: WaitingNode): vscode.TreeItem {
  const { id, question } = node.waiting;
  return {
    id,
    label: `Waiting: ${oneLine(question.title, 200)}`,
    description: oneLine(question.quote, 120),
    iconPath: icon('bell-dot', colors.warning),
    command: commandOn('reviewWaiting', 'Review', node),
  };
}

/** Without its tooltip, which is made when the pointer rests on it. */
export function itemOf(node: TreeNode, workbench: Workbench): vscode.TreeItem {
  if (node instanceof WaitingNode) return waitingItem(node);
  if (node instanceof ServerNode) return serverItem(node, workbench);
  if (node instanceof ToolNode) return toolItem(node, workbench);
  if (node instanceof NoteNode)
    return { label: oneLine(node.text, 500), iconPath: noteIcons[node.severity], command: node.command };
  if (node instanceof GroupNode)
    return { id: JSON.stringify([node.server.id, node.label]), label: node.label, iconPath: icon(node.icon) };
  if (node instanceof PromptNode) {
    return {
      label: oneLine(node.prompt.name, 200),
      description: oneLine(node.prompt.description ?? '', 120),
      iconPath: icon('comment'),
      contextValue: 'previewPrompt sendPrompt',
      command: commandOn('previewPrompt', 'Preview Prompt', node),
    };
  }
  return {
    label: oneLine(node.resource.title ?? node.resource.name, 200),
    description: oneLine(node.address, 200),
    iconPath: icon('uri' in node.resource ? 'file' : 'bracket-dot'),
    contextValue: 'openResource attachResource',
    command: commandOn('openResource', 'Open Resource', node),
  };
}

export function tooltipOf(node: TreeNode, { bay }: Workbench): vscode.MarkdownString | string {
  if (node instanceof ServerNode) return serverCard(node.server, bay);
  if (node instanceof ToolNode) return toolCard(node.server, node.tool, bay);
  if (node instanceof WaitingNode) {
    const { title, detail, quote } = node.waiting.question;
    return card(title, shorten(detail, 1000), shorten(quote, 1000));
  }
  if (node instanceof NoteNode) return node.text;
  if (node instanceof GroupNode) return node.label;
  const { name, title, description } = node instanceof ResourceNode ? node.resource : node.prompt;
  return card(
    title ?? name,
    node instanceof ResourceNode && shorten(node.address, 500),
    description && shorten(description, 1500),
  );
}
