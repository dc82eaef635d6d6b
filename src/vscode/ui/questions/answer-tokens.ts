import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { QuestionButton } from '../../../core';
import { tell } from '../notifications';

export const answerCommand = 'patchbay.answer';

/**
 * The command behind every button of a question. A model can run the editor's commands, so it acts only on a
 * random token, which nothing but the button holds.
 */
export class AnswerTokens {
  private readonly buttons = new Map<string, QuestionButton>();
  private lastUsed: unknown;

  register(): vscode.Disposable {
    return vscode.commands.registerCommand(answerCommand, (token: unknown) => {
      const button = typeof token === 'string' ? this.buttons.get(token) : undefined;
      // A chat keeps its buttons for good. The same token twice is a double click.
      if (!button && token !== this.lastUsed) tell('That question is no longer waiting.');
      this.lastUsed = token;
      void button?.take();
    });
  }

  /** A command that presses the button, until the signal aborts. */
  commandFor(button: QuestionButton, signal: AbortSignal): vscode.Command {
    const token = randomUUID();
    if (!signal.aborted) this.buttons.set(token, button);
    signal.addEventListener('abort', () => this.buttons.delete(token));
    return { title: button.label, command: answerCommand, arguments: [token] };
  }
}
