import * as vscode from 'vscode';
import { keepSpaces, type QuestionButton, type QuestionContext } from '../../../core';
import { tell } from '../notifications';
import { plain } from '../plain-text';
import { PendingQuestion, type Question, type ShownQuestion } from './question';
import type { ReviewPage } from './review-page';
import type { WaitingQuestions } from './waiting';

export interface Confirmation<Label extends string> {
  title: string;
  /** Plain text of any length. */
  detail: string;
  choices: readonly Label[];
  /** The name of the button that dismisses it. */
  refusal?: string;
  isDangerous?: boolean;
  /** Its choices only show something, so one of them may be the default. */
  grantsNothing?: boolean;
}

/** What a modal dialog shows without scrolling. */
const maxLines = 24;
const maxCharacters = 1600;

/** Puts questions to the user: at once where they expect one, and otherwise among those that wait. */
export class Dialogs {
  constructor(
    private readonly page: ReviewPage,
    private readonly waiting: WaitingQuestions,
  ) {}

  /** Resolves with the chosen label, and with undefined when the user refuses or dismisses it. */
  ask<Label extends string>(
    { choices, refusal = 'Cancel', ...texts }: Confirmation<Label>,
    asking: Partial<QuestionContext> = { mayTakeFocus: true },
  ): Promise<Label | undefined> {
    const labelled = choices.map((label) => ({ label, choose: () => label }));
    return this.put({ ...texts, choices: labelled, refusal: { label: refusal } }, asking);
  }

  async put<T>(asked: Question<T>, asking: Partial<QuestionContext>): Promise<T | undefined> {
    if (!asking.mayTakeFocus) return this.waiting.ask(asked, asking);
    const question = new PendingQuestion(asked, asking.signal);
    while (!question.signal.aborted) {
      const chosen = await showModal(question);
      if (chosen === undefined) question.dismiss();
      else if (chosen !== 'review') await takeFromModal(chosen, question);
      else if ((await this.page.show(question)) === 'closed') question.dismiss();
      else {
        // Looking at another question is no answer to this one.
        this.waiting.add(question);
        break;
      }
    }
    return question.answer;
  }
}

/** An extension cannot close a dialog, so one can outlast its question. */
async function takeFromModal(offer: QuestionButton, { signal }: ShownQuestion): Promise<void> {
  if (signal.aborted) tell('That question is no longer waiting.');
  else await offer.take();
}

/** Enter and Space press a dialog's first button, so that one only opens the question as a page. */
async function showModal(question: ShownQuestion): Promise<QuestionButton | 'review' | undefined> {
  const { title, detail, quote, link, choices, refusal, isDangerous, grantsNothing } = question;
  const text = [detail, quote].filter(Boolean).join('\n\n');
  if (link || text.length > maxCharacters || text.split('\n').length > maxLines) return 'review';
  const buttons: (vscode.MessageItem & { offer: QuestionButton | 'review' | undefined })[] = [
    ...(grantsNothing ? [] : [{ title: 'Review', offer: 'review' } as const]),
    ...choices.map((offer) => ({ title: offer.label, offer })),
    { title: refusal.label, offer: undefined, isCloseAffordance: true },
  ];
  const show = isDangerous ? vscode.window.showWarningMessage : vscode.window.showInformationMessage;
  return (await show(plain(title, 500), { modal: true, detail: keepSpaces(text) }, ...buttons))?.offer;
}
