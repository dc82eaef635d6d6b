import * as vscode from 'vscode';
import type { CatalogTool } from '../../../core/catalog/tool';
import { reviewedFieldsOf, type KnownTools } from '../../../core/permissions/known-tools';
import { toolText } from '../../../core/review/tool-text';
import type { Mask } from '../../../core/secrets/mask';
import type { ServerSnapshot } from '../../../core/servers/snapshot';
import type { Documents } from '../../ui/files/documents';
import { tell } from '../../ui/notifications';

export function nameOfTools(server: ServerSnapshot, tools: readonly CatalogTool[]): string {
  return tools.length === 1 ? (tools[0]?.name ?? '') : `the tools of ${server.id}`;
}

/** Shows how tools differ from what the user accepted, and accepts only what it has shown. */
export class ToolChanges {
  private readonly shown = new WeakSet<CatalogTool>();

  constructor(
    private readonly known: KnownTools,
    private readonly documents: Documents,
    private readonly mask: Mask,
  ) {}

  /** A tool's object is replaced when it changes, so this is about the very version. */
  wasShown(tool: CatalogTool): boolean {
    return this.shown.has(tool);
  }

  async show(server: ServerSnapshot, tools: readonly CatalogTool[]): Promise<void> {
    const subject = nameOfTools(server, tools);
    const side = (label: string, versionOf: (tool: CatalogTool) => unknown): vscode.Uri => {
      const text = tools.map((tool) => toolText(tool.name, versionOf(tool))).join('\n');
      // With the text in its identity, an open diff never turns into another.
      return this.documents.put([label, server.id, text], `${subject} (${label}).txt`, text);
    };
    const accepted = side('accepted', (tool) => this.known.accepted(server, tool));
    // What was accepted is kept masked, and a secret would otherwise show as a change.
    const now = side('now', (tool) => this.mask.applyToData(reviewedFieldsOf(tool)));
    await vscode.commands.executeCommand('vscode.diff', accepted, now, `Changes to ${subject}`, {
      preview: false,
    });
    for (const tool of tools) this.shown.add(tool);
    tell(`Allowed calls of ${subject} ask again until you accept these changes.`, {
      'Not Now': () => undefined,
      Accept: () => this.accept(server, tools),
    });
  }

  async accept(server: ServerSnapshot, tools: readonly CatalogTool[]): Promise<void> {
    await this.known.accept(server, tools);
    const newer = server.tools.filter(
      (tool) => tools.some(({ name }) => name === tool.name) && this.known.hasChanged(server, tool),
    );
    if (newer.length === 0) return;
    tell(`What you saw is accepted, but there are newer changes to ${nameOfTools(server, newer)}.`, {
      'Show Tool Changes': () => this.show(server, newer),
    });
  }
}
