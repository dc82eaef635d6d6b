import * as vscode from 'vscode';
import { coalesce } from '../../../core/events';
import type { Workbench } from '../../services';
import { commandsFor, onServer, withinServer } from './applicability';

/** Publishes what the `when` clauses of the manifest ask about. */
export function registerContextKeys(workbench: Workbench): vscode.Disposable {
  const { bay, copies, waiting } = workbench;
  const published = new Map<string, unknown>();
  const update = coalesce(50, () => {
    const keys = {
      isReady: true,
      hasServers: bay.servers.all.length > 0,
      hasRules: bay.policy.rules.length > 0,
      hasCalls: bay.history.calls.length > 0,
      isWaiting: waiting.all.length > 0,
      editorRunsFile: copies.exist,
      applies: commandsFor(bay.servers.all, workbench, { ...onServer, ...withinServer }).join(' '),
    };
    for (const [key, value] of Object.entries(keys)) {
      if (published.get(key) !== value)
        void vscode.commands.executeCommand('setContext', `patchbay.${key}`, value);
      published.set(key, value);
    }
  });
  update();
  return vscode.Disposable.from(
    update,
    bay.onDidChange(update),
    bay.history.onDidChange(update),
    waiting.onDidChange(update),
  );
}
