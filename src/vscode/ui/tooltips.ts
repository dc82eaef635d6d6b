import type * as vscode from 'vscode';
import {
  annotationLabels,
  describeConfinement,
  destinationOf,
  labelOf,
  maskEntry,
  oneLine,
  scopeOf,
  shorten,
  summaryOf,
  tokensLabel,
  tokensOf,
  troubleOf,
  type CatalogTool,
  type ServerSnapshot,
  type Verdict,
} from '../../core';
import type { Services } from '../services';
import { card } from './plain-text';

type Needs = Pick<Services, 'config' | 'permissions'>;

export const verdictLabels: Record<Verdict, string> = { allow: 'allowed', ask: 'asks', deny: 'denied' };

export function serverCard(server: ServerSnapshot, services: Needs): vscode.MarkdownString {
  const { definition, tools, confinement } = server;
  const { folders } = services.config.current.workspace;
  const glob = server.watchGlob;
  const isConfined = confinement && (confinement.sandbox || !confinement.roots.isDefault);
  const reach = isConfined ? describeConfinement(confinement).map((line) => oneLine(line, 300)) : [];
  return card(
    server.id,
    summaryOf(server, services),
    troubleOf(server),
    definition?.entry && shorten(destinationOf(maskEntry(definition.entry)), 500),
    definition
      ? `From ${labelOf(definition.source, folders)} (${scopeOf(definition.source, folders)})`
      : 'From an extension',
    shorten(reach.join('\n'), 2000),
    glob !== undefined && `Restarts when ${glob} changes.`,
    tools.length > 0 && `Tools: ${shorten(tools.map(({ name }) => name).join(', '), 600)}`,
  );
}

export function toolCard(
  server: ServerSnapshot,
  tool: CatalogTool,
  { permissions }: Needs,
): vscode.MarkdownString {
  const { verdict, reason } = permissions.decide(server, tool);
  const labels = annotationLabels(tool);
  const conditions = permissions.rulesOn(server, tool).filter(({ condition }) => condition);
  return card(
    tool.title ?? tool.name,
    `${tool.fullName} · ${tokensLabel(tokensOf([tool]))} (estimate)`,
    tool.description && shorten(tool.description, 1500),
    labels.length > 0 && `Its server calls it ${labels.join(', ')}.`,
    `Permission: ${verdictLabels[verdict]}. ${reason}`,
    conditions.length > 0 &&
      `Depending on its arguments: ${conditions.map(({ list, text }) => `${list} ${text}`).join('; ')}`,
  );
}
