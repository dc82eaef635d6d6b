import * as vscode from 'vscode';
import { log, messageOf } from '../../core';
import { plain } from './plain-text';

export type Actions = Record<string, () => unknown>;

/** A notification that nothing waits for. */
export function tell(text: string, actions: Actions = {}, show = vscode.window.showInformationMessage): void {
  const run = async (): Promise<void> => {
    const chosen = await show(plain(text, 1000), ...Object.keys(actions));
    if (chosen !== undefined) await actions[chosen]?.();
  };
  run().catch(tellError);
}

export function tellError(error: unknown, actions: Actions = {}): void {
  if (error instanceof vscode.CancellationError) return;
  log.error(messageOf(error));
  tell(messageOf(error), actions, vscode.window.showErrorMessage);
}
