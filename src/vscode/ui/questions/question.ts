import { revealHidden, type QuestionButton } from '../../../core';
import { tellError } from '../notifications';

export interface Choice<T> {
  label: string;
  /** May ask for more. Undefined, or a `CancellationError`, leaves the question open. */
  choose(signal: AbortSignal): T | undefined | Promise<T | undefined>;
}

/** Its texts are plain, and of any length. */
export interface Question<T> {
  title: string;
  detail: string;
  /** What a model or a server wrote, shown to the letter. */
  quote?: string;
  isDangerous?: boolean;
  grantsNothing?: boolean;
  choices: readonly Choice<T>[];
  refusal: { label: string; answer?: T };
  /** More to read before answering, such as a tool's changes. */
  link?: { label: string; open(): Promise<void> };
}

/** A pending question as those who show it see it. */
export type ShownQuestion = Omit<PendingQuestion<unknown>, 'answer'>;

/** A question from its asking to its end, whichever of the places that show it gives the answer. */
export class PendingQuestion<T> {
  readonly title: string;
  readonly detail: string;
  readonly quote: string;
  readonly isDangerous: boolean;
  readonly grantsNothing: boolean;
  readonly refusal: QuestionButton;
  readonly choices: QuestionButton[];
  readonly link: QuestionButton | undefined;
  /** Undefined when it was dismissed or withdrawn. */
  readonly answer: Promise<T | undefined>;
  /** Aborts when it ends in any way. */
  readonly signal: AbortSignal;
  private readonly ended = new AbortController();
  private resolve: (answer: T | undefined | Promise<T | undefined>) => void = () => undefined;
  private choosing: { choice: Choice<T>; answer: Promise<T | undefined> } | undefined;

  constructor(question: Question<T>, withdrawn?: AbortSignal) {
    const { refusal, link } = question;
    this.title = revealHidden(question.title);
    this.detail = revealHidden(question.detail);
    this.quote = revealHidden(question.quote ?? '');
    this.isDangerous = question.isDangerous === true;
    this.grantsNothing = question.grantsNothing === true;
    this.refusal = { label: refusal.label, take: () => this.refuse(refusal.answer) };
    this.choices = question.choices.map((choice) => ({ label: choice.label, take: () => this.take(choice) }));
    this.link = link && { label: link.label, take: () => link.open().catch(tellError) };
    this.answer = new Promise((resolve) => (this.resolve = resolve));
    this.signal = this.ended.signal;
    // A choice that is under way may still finish, so that nothing that the user has typed is lost.
    const withdraw = (): void => this.end(this.choosing?.answer);
    if (withdrawn?.aborted) withdraw();
    withdrawn?.addEventListener('abort', withdraw, { signal: this.signal });
  }

  dismiss(): void {
    this.end(undefined);
  }

  private end(answer: T | undefined | Promise<T | undefined>): void {
    this.resolve(answer);
    this.ended.abort();
  }

  private refuse(answer: T | undefined): Promise<void> {
    this.end(answer);
    return Promise.resolve();
  }

  private async take(choice: Choice<T>): Promise<void> {
    // The second half of a double click.
    if (this.signal.aborted || this.choosing?.choice === choice) return;
    const choose = async (): Promise<T | undefined> => {
      try {
        return await choice.choose(this.signal);
      } catch (error) {
        tellError(error);
        return undefined;
      }
    };
    const choosing = { choice, answer: choose() };
    this.choosing = choosing;
    const answer = await choosing.answer;
    if (this.choosing === choosing) this.choosing = undefined;
    if (answer !== undefined) this.end(answer);
  }
}
