import * as vscode from 'vscode';
import { Queue } from '../core/events';
import type { DestinationChange } from '../core/host';
import type { Dialogs } from './dialogs';
import { plain } from './plain';

/** The editor has one quick input, and a second server's question would dismiss the first. */
export const serverQuestions = new Queue();

export function askValue(server: string, variable: string): Promise<string | undefined> {
  return serverQuestions.run(async () =>
    vscode.window.showInputBox({
      title: plain(`${server} needs a value for \${${variable}}`),
      prompt: "It is kept in the editor's secret storage, for this entry in this workspace.",
      password: true,
      ignoreFocusOut: true,
    }),
  );
}

export async function confirmDestination(change: DestinationChange, dialogs: Dialogs): Promise<boolean> {
  const answer = await dialogs.ask({
    title: `Give the stored ${change.variables.join(', ')} to what ${change.server} has become?`,
    detail: `You stored it for:\n${change.before}\n\nIt would now go to:\n${change.after}`,
    choices: ['Send It There'],
    isDangerous: true,
  });
  return answer !== undefined;
}
