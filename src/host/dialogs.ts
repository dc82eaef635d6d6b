import * as vscode from 'vscode';
import { messageOf } from '../core/errors';
import { shorten } from '../core/text';
import type { Documents } from './documents';
import { plain } from './plain';

export interface Question<Choice extends string> {
  title: string;
  /** Plain text of any length. */
  detail: string;
  choices: readonly Choice[];
  /** The name of the button that dismisses it. */
  refusal?: string;
  isDangerous?: boolean;
}

const maxLines = 24;
const maxCharacters = 1600;
const showAll = 'Read It All…';

/** Characters that would hide or reorder what the user is agreeing to. */
const invisible = /[^\P{C}\n\t]|[\u2028\u2029]/gu;

/** Modal questions. What does not fit a dialog can be read as a document before answering. */
export class Dialogs {
  constructor(private readonly documents: Documents) {}

  /** Resolves with undefined when the user refuses or dismisses it. */
  async ask<Choice extends string>(question: Question<Choice>): Promise<Choice | undefined> {
    const { choices, refusal = 'Cancel', isDangerous } = question;
    const title = plain(question.title, 200);
    const whole = question.detail.replace(
      invisible,
      (found) => `\\u{${found.codePointAt(0)?.toString(16) ?? ''}}`,
    );
    const start = shorten(whole.split('\n', maxLines).join('\n'), maxCharacters);
    const isCut = start !== whole;
    const buttons: vscode.MessageItem[] = [
      ...[...choices, ...(isCut ? [showAll] : [])].map((choice) => ({ title: choice })),
      { title: refusal, isCloseAffordance: true },
    ];
    const detail = isCut ? `${start}\n\nThis is only the start. Choose "${showAll}" to see the rest.` : whole;
    const show = isDangerous ? vscode.window.showWarningMessage : vscode.window.showInformationMessage;
    let answer = (await show(title, { modal: true, detail }, ...buttons))?.title;
    if (answer === showAll) {
      await this.documents.show(whole, 'Question.txt', `${title}\n\n${whole}\n`);
      answer = await vscode.window.showQuickPick([refusal, ...choices], { title, ignoreFocusOut: true });
    }
    return choices.find((choice) => choice === answer);
  }
}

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
  if (!(error instanceof vscode.CancellationError))
    tell(messageOf(error), actions, vscode.window.showErrorMessage);
}
