/** A question that waits for the user, as a chat or a client can show it. Its texts are plain. */
export interface OpenQuestion {
  title: string;
  /**
   * All that an answer agrees to: our words, and those of a model or a server. Undefined when there is too
   * much to show in passing.
   */
  text: { detail: string; quote: string } | undefined;
  /** Opens the whole question in the host, which answers nothing. */
  review: QuestionButton;
  /** The first is the refusal. Only that one is offered while `text` is undefined. */
  answers: readonly [QuestionButton, ...QuestionButton[]];
  /** Aborts when the question has been answered or withdrawn. */
  signal: AbortSignal;
}

export interface QuestionButton {
  label: string;
  /** Resolves when the user is through with it, which need not have answered the question. */
  take(): Promise<void>;
}

/** Shows a question where its caller's user is looking. It resolves when the question cannot be answered there any more. */
export type QuestionPlace = (question: OpenQuestion) => Promise<void>;

/** Someone who wants something of a server, and so may cause questions. */
export interface Requester {
  signal?: AbortSignal;
  /** Whether it is the user's own click or key in our interface. */
  isByHand?: boolean;
  place?: QuestionPlace;
}

/** How a question is to be put. */
export interface QuestionContext {
  /** Aborts when the answer no longer matters. */
  signal: AbortSignal;
  /** Whether it follows at once on the user's own gesture. Any other question must leave the keyboard alone. */
  isExpected: boolean;
  place?: QuestionPlace;
}
