import * as vscode from 'vscode';
import { plain } from '../plain-text';

export interface TextQuestion {
  title: string;
  prompt: string;
  value?: string;
  password?: boolean;
  /** What is wrong with a text, which is then not accepted. */
  check(text: string): string | undefined;
}

/**
 * Resolves with undefined when the box is dismissed. Withdrawing the question closes the box only while the
 * user has typed nothing, since the rest of their keys would go to the file behind it.
 */
export function askText(question: TextQuestion, withdrawn?: AbortSignal): Promise<string | undefined> {
  if (withdrawn?.aborted) return Promise.resolve(undefined);
  const { title, prompt, value = '', password = false } = question;
  const box = vscode.window.createInputBox();
  Object.assign(box, { title: plain(title), prompt: plain(prompt), value, password, ignoreFocusOut: true });
  const isValid = (): boolean => {
    const fault = question.check(box.value);
    box.validationMessage = fault && plain(fault);
    return fault === undefined;
  };
  const withdraw = (): void => {
    if (box.value === value) box.hide();
    else box.prompt = 'The call that asked for this has ended.';
  };
  withdrawn?.addEventListener('abort', withdraw);
  return new Promise<string | undefined>((resolve) => {
    box.onDidChangeValue(isValid);
    box.onDidAccept(() => {
      if (isValid()) resolve(box.value);
    });
    box.onDidHide(() => resolve(undefined));
    box.show();
  }).finally(() => {
    withdrawn?.removeEventListener('abort', withdraw);
    box.dispose();
  });
}
