import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import {
  logged,
  type OpenQuestion,
  type QuestionButton,
  type QuestionContext,
  type QuestionPlace,
} from '../../../core';
import { PendingQuestion, type Question, type ShownQuestion } from './question';
import type { ReviewPage } from './review-page';

export interface WaitingQuestion {
  id: string;
  question: ShownQuestion;
  review: QuestionButton;
  /** How many chats and pages show it just now. */
  showings: number;
}

const maxWaiting = 100;
/** What a chat shows without much scrolling. */
const maxShortLines = 20;
const maxShortCharacters = 1000;

/** The questions that the user did not bring up. None takes the focus, and each stays until it is answered or withdrawn. */
export class WaitingQuestions {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly questions = new Set<WaitingQuestion>();

  constructor(private readonly page: ReviewPage) {}

  /** Oldest first. */
  get all(): WaitingQuestion[] {
    return [...this.questions];
  }

  /** Resolves with undefined when the question is withdrawn. */
  async ask<T>(asked: Question<T>, { signal, place }: Partial<QuestionContext>): Promise<T | undefined> {
    if (signal?.aborted) return undefined;
    if (this.questions.size >= maxWaiting)
      throw new Error(
        `${maxWaiting} questions are waiting for the user already. Try again when those are answered.`,
      );
    const question = new PendingQuestion(asked, signal);
    this.add(question, place);
    return question.answer;
  }

  /** Lists a question until it ends. */
  add(question: ShownQuestion, place?: QuestionPlace): void {
    if (question.signal.aborted) return;
    const reviewing = (preserveFocus: boolean): QuestionButton => ({
      label: 'Review',
      take: () => this.whileShown(waiting, () => this.page.show(question, { preserveFocus })),
    });
    const review = reviewing(false);
    const waiting: WaitingQuestion = { id: randomUUID(), question, review, showings: 0 };
    this.questions.add(waiting);
    question.signal.addEventListener('abort', () => {
      this.questions.delete(waiting);
      this.changed.fire();
    });
    // A client may pick Review unasked, so from a place it leaves the focus alone.
    // A place that fails is like none: the notification takes over.
    if (place)
      this.whileShown(waiting, () => place(shortFormOf(question, reviewing(true)))).catch(
        logged('A question could not be shown in its chat'),
      );
    else this.changed.fire();
  }

  private async whileShown(waiting: WaitingQuestion, show: () => Promise<unknown>): Promise<void> {
    waiting.showings++;
    this.changed.fire();
    try {
      await show();
    } finally {
      waiting.showings--;
      this.changed.fire();
    }
  }
}

/** Nothing is granted on the strength of a part, so a question with more to read is answered on its page. */
function shortFormOf(question: ShownQuestion, review: QuestionButton): OpenQuestion {
  const { title, detail, quote, link, refusal, choices, signal } = question;
  const text = `${detail}\n${quote}`;
  const isWhole = !link && text.length <= maxShortCharacters && text.split('\n').length <= maxShortLines;
  return isWhole
    ? { title, text: { detail, quote }, review, answers: [refusal, ...choices], signal }
    : { title, text: undefined, review, answers: [refusal], signal };
}
