import * as vscode from 'vscode';
import type { Services } from '../services';
import { registerActions } from './commands/register';
import { Documents } from './files/documents';
import { Dialogs } from './questions/dialogs';
import { ReviewPage } from './questions/review-page';
import { AnswerTokens } from './questions/answer-tokens';
import { WaitingQuestions } from './questions/waiting';

type Ui = Pick<Services, 'dialogs' | 'documents' | 'tokens' | 'waiting'>;

/** The shared parts that need no core, so that the core can be given a way to ask the user. */
export function createUi({ extensionUri }: vscode.ExtensionContext): Ui {
  const tokens = new AnswerTokens();
  const page = new ReviewPage(vscode.Uri.joinPath(extensionUri, 'media'), tokens);
  const waiting = new WaitingQuestions(page);
  return { tokens, waiting, dialogs: new Dialogs(page, waiting), documents: new Documents() };
}

export function registerUi({ documents, tokens }: Ui): vscode.Disposable {
  return vscode.Disposable.from(documents.register(), tokens.register(), registerActions());
}
