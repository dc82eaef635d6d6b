import * as vscode from 'vscode';
import { plain } from './plain';

export const whereKept = "It is kept in the editor's secret storage, for this entry.";

export function valueTitle(server: string, variable: string): string {
  return `${server} needs a value for \${${variable}}`;
}

/** Opens a password box at once. Resolves with undefined when it is dismissed, and never with an empty value. */
export function askValue(
  server: string,
  variable: string,
  withdrawn?: AbortSignal,
): Promise<string | undefined> {
  if (withdrawn?.aborted) return Promise.resolve(undefined);
  const box = vscode.window.createInputBox();
  const title = plain(valueTitle(server, variable));
  Object.assign(box, { title, prompt: whereKept, password: true, ignoreFocusOut: true });
  // Closing it in the middle of a secret would send the remaining keys to the file behind.
  const closeIfEmpty = (): void => {
    if (box.value === '') box.hide();
  };
  withdrawn?.addEventListener('abort', closeIfEmpty);
  return new Promise<string | undefined>((resolve) => {
    box.onDidChangeValue(() => (box.validationMessage = undefined));
    box.onDidAccept(() => {
      if (box.value === '') box.validationMessage = 'Type the value, or press Escape.';
      else resolve(box.value);
    });
    box.onDidHide(() => resolve(undefined));
    box.show();
  }).finally(() => {
    withdrawn?.removeEventListener('abort', closeIfEmpty);
    box.dispose();
  });
}
