import * as vscode from 'vscode';
import type { LogLine } from '../../core';
import { registerCommands } from '../ui/commands/register';

/** Patchbay's own log, in the Output view. The editor's "Set Log Level…" decides whether debug lines are kept. */
export class ExtensionLog {
  private channel: vscode.LogOutputChannel | undefined = vscode.window.createOutputChannel('Patchbay', {
    log: true,
  });

  readonly write = ({ level, text }: LogLine): void => this.channel?.[level](text);

  register(): vscode.Disposable {
    // Servers are still stopping, and logging, when the editor disposes of this. A closed channel would throw.
    const close = (): void => {
      this.channel?.dispose();
      this.channel = undefined;
    };
    return vscode.Disposable.from(
      registerCommands({ showExtensionLog: () => this.channel?.show(true) }),
      new vscode.Disposable(close),
    );
  }
}
