import * as vscode from 'vscode';
import { reviewedFieldsOf, toolText, type CatalogTool, type ServerSnapshot } from '../../../core';
import type { Services, ToolChanges } from '../../services';
import { byUser } from '../../ui/commands/targets';
import { tell } from '../../ui/notifications';

export function nameOfTools(server: ServerSnapshot, tools: readonly CatalogTool[]): string {
  return tools.length === 1 ? (tools[0]?.name ?? '') : `the tools of ${server.id}`;
}

/** Shows how tools differ from what the user accepted, and accepts only what it has shown. */
export class ToolDiffs implements ToolChanges {
  private readonly shown = new WeakSet<CatalogTool>();

  constructor(private readonly services: Pick<Services, 'documents' | 'mask' | 'permissions' | 'servers'>) {}

  /** A tool's object is replaced when it changes, so this is about the very version. */
  wasShown(tool: CatalogTool): boolean {
    return this.shown.has(tool);
  }

  async show(server: ServerSnapshot, tools: readonly CatalogTool[]): Promise<void> {
    const subject = nameOfTools(server, tools);
    const side = (label: string, versionOf: (tool: CatalogTool) => unknown): vscode.Uri => {
      const text = tools.map((tool) => toolText(tool.name, versionOf(tool))).join('\n');
      // With the text in its identity, an open diff never turns into another.
      return this.services.documents.put([label, server.id, text], `${subject} (${label}).txt`, text);
    };
    const accepted = side('accepted', (tool) => this.services.permissions.acceptedVersionOf(server, tool));
    // What was accepted is kept masked, and a secret would otherwise show as a change.
    const now = side('now', (tool) => this.services.mask.applyToData(reviewedFieldsOf(tool)));
    await vscode.commands.executeCommand('vscode.diff', accepted, now, `Changes to ${subject}`, {
      preview: false,
    });
    for (const tool of tools) this.shown.add(tool);
    tell(`Allowed calls of ${subject} ask again until you accept these changes.`, {
      'Not Now': () => undefined,
      Accept: () => this.accept(server, tools),
    });
  }

  async accept({ key }: ServerSnapshot, tools: readonly CatalogTool[]): Promise<void> {
    const { permissions, servers } = this.services;
    await permissions.acceptTools(key, tools, byUser);
    const server = servers.get(key);
    const newer = server.tools.filter(
      (tool) => tools.some(({ name }) => name === tool.name) && permissions.differsFromAccepted(server, tool),
    );
    if (newer.length === 0) return;
    tell(`What you saw is accepted, but there are newer changes to ${nameOfTools(server, newer)}.`, {
      'Show Tool Changes': () => this.show(server, newer),
    });
  }
}
