import * as vscode from 'vscode';
import type { CatalogTool, Prefill, JsonObject } from '../../../core';
import type { ToolPanels } from '../../services';
import type { Ending } from './call-by-hand';
import { ToolPanel, type Needs } from './panel';
import { runWithProgress } from './run-with-progress';

/** The open tool panels. A tool has one, and gets another only for a call that finds it busy. */
export class OpenToolPanels implements ToolPanels, vscode.Disposable {
  private open: { fullName: string; shown: ToolPanel }[] = [];

  constructor(private readonly services: Needs) {}

  show(tool: CatalogTool, prefill?: Prefill, ending?: Ending): void {
    // A running call keeps its arguments, its Cancel and the place for its result.
    const found = this.open.find(
      ({ fullName, shown }) => fullName === tool.fullName && !(prefill && shown.isRunning),
    )?.shown;
    found?.panel.reveal();
    const shown = found ?? this.create(tool);
    if (prefill) shown.present(prefill, ending);
  }

  runAndShow(tool: CatalogTool, args: JsonObject): Promise<void> {
    return runWithProgress(tool, args, this.services, (ending) =>
      this.show(tool, { arguments: args }, ending),
    );
  }

  dispose(): void {
    for (const { shown } of this.open) shown.panel.dispose();
  }

  private create(tool: CatalogTool): ToolPanel {
    const shown = new ToolPanel(tool, this.services);
    this.open.push({ fullName: tool.fullName, shown });
    shown.panel.onDidDispose(() => (this.open = this.open.filter((other) => other.shown !== shown)));
    return shown;
  }
}
