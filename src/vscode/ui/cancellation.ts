import * as vscode from 'vscode';
import { plain } from './plain-text';

export function signalOf(token: vscode.CancellationToken): AbortSignal {
  const controller = new AbortController();
  if (token.isCancellationRequested) controller.abort();
  else token.onCancellationRequested(() => controller.abort());
  return controller.signal;
}

export function tokenOf(signal: AbortSignal): vscode.CancellationToken {
  const source = new vscode.CancellationTokenSource();
  if (signal.aborted) source.cancel();
  else signal.addEventListener('abort', () => source.cancel(), { once: true });
  return source.token;
}

export type ProgressReport = vscode.Progress<{ message?: string; increment?: number }>;

/** Runs work under a notification with a Cancel button. Cancelling rejects with a `CancellationError`. */
export async function withCancel<T>(
  title: string,
  work: (signal: AbortSignal, progress: ProgressReport) => Promise<T>,
): Promise<T> {
  const options = { location: vscode.ProgressLocation.Notification, title: plain(title), cancellable: true };
  return vscode.window.withProgress(options, (progress, token) =>
    work(signalOf(token), progress).catch((error: unknown) => {
      throw token.isCancellationRequested ? new vscode.CancellationError() : error;
    }),
  );
}

/** The user's answer. Dismissing a question ends the whole command, quietly. */
export async function answered<T>(question: Thenable<T | undefined>): Promise<T> {
  const answer = await question;
  if (answer === undefined) throw new vscode.CancellationError();
  return answer;
}
