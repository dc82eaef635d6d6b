import type * as vscode from 'vscode';
import { annotationLabels, tokensOf, type CatalogTool } from '../../core/catalog/tool';
import { destinationOf } from '../../core/config/entries/entry';
import type { Verdict } from '../../core/permissions/rule';
import { labelOf } from '../../core/permissions/rules';
import { maskEntry } from '../../core/secrets/mask';
import type { Server } from '../../core/servers/server';
import { scopeOf, summaryOf, tokensLabel, troubleOf } from '../../core/servers/summary';
import type { Patchbay } from '../../core/service/core';
import { shorten } from '../../core/text';
import { card } from './plain';

export const verdictLabels: Record<Verdict, string> = { allow: 'allowed', ask: 'asks', deny: 'denied' };

export function serverCard(server: Server, bay: Patchbay): vscode.MarkdownString {
  const { definition, tools } = server;
  const { folders } = bay.config.current.workspace;
  const glob = server.watchGlob;
  return card(
    server.id,
    summaryOf(server, bay),
    troubleOf(server),
    definition?.entry && shorten(destinationOf(maskEntry(definition.entry)), 500),
    definition
      ? `From ${labelOf(definition.source, folders)} (${scopeOf(definition.source, folders)})`
      : 'From an extension',
    glob !== undefined && `Restarts when ${glob} changes.`,
    tools.length > 0 && `Tools: ${shorten(tools.map(({ name }) => name).join(', '), 600)}`,
  );
}

export function toolCard(server: Server, tool: CatalogTool, { policy }: Patchbay): vscode.MarkdownString {
  const { verdict, reason } = policy.decide(server, tool);
  const labels = annotationLabels(tool);
  const conditions = policy.rulesOn(server, tool).filter(({ condition }) => condition);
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
