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
  private readonly offers = new Map<string, QuestionButton>();
  private lastUsed: unknown;

  register(): vscode.Disposable {
    return vscode.commands.registerCommand(answerCommand, (token: unknown) => {
      const offer = typeof token === 'string' ? this.offers.get(token) : undefined;
      // A chat keeps its buttons for good. The same token twice is a double click.
      if (!offer && token !== this.lastUsed) tell('That question is no longer waiting.');
      this.lastUsed = token;
      void offer?.take();
    });
  }

  /** A command that takes the offer, until the signal aborts. */
  commandFor(offer: QuestionButton, signal: AbortSignal): vscode.Command {
    const token = randomUUID();
    if (!signal.aborted) this.offers.set(token, offer);
    signal.addEventListener('abort', () => this.offers.delete(token));
    return { title: offer.label, command: answerCommand, arguments: [token] };
  }
}
