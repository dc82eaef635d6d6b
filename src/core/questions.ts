import type {
  CreateMessageRequestParams,
  CreateMessageResult,
  ElicitRequestParams,
  ElicitResult,
} from '@modelcontextprotocol/client';

export const allowOnceLabel = 'Allow Once';

/** An unanswered question, in a form that a chat or a client can show. Its texts are plain text, not Markdown. */
export interface OpenQuestion {
  title: string;
  /**
   * Everything that the user would agree to: `detail` is Patchbay's wording, and `quote` comes from a model or a
   * server. Undefined when the text is too long to show inline.
   */
  text: { detail: string; quote: string } | undefined;
  /** Opens the full question in the host, without answering it. */
  review: QuestionButton;
  /** The first button refuses. While `text` is undefined, it is the only one offered. */
  answers: readonly [QuestionButton, ...QuestionButton[]];
  /** Aborts when the question has been answered or withdrawn. */
  signal: AbortSignal;
}

export interface QuestionButton {
  label: string;
  /** Runs the button's action and resolves when the user has finished. The question may still be unanswered. */
  take(): Promise<void>;
}

/**
 * Shows a question where the user is looking, such as in the chat that made the call. Resolves when the question
 * can no longer be answered there.
 */
export type QuestionPlace = (question: OpenQuestion) => Promise<void>;

/**
 * A client of the gateway. A model may be playing it, so it is trusted with less than the host. Each method
 * gives undefined for a question that the client cannot show.
 */
export interface AskableClient {
  /** It is given only a question that it may answer. */
  readonly consent: QuestionPlace | undefined;
  elicit(
    server: string,
    request: ElicitRequestParams,
    signal: AbortSignal,
  ): Promise<ElicitResult> | undefined;
  sample(
    server: string,
    request: CreateMessageRequestParams,
    signal: AbortSignal,
  ): Promise<CreateMessageResult> | undefined;
}

/** The origin of a request to a server. Questions that the request causes are directed to it. */
export interface Requester {
  signal?: AbortSignal;
  /** Whether the request comes from the user's own click or key press in Patchbay's interface. */
  isByHand?: boolean;
  place?: QuestionPlace;
  client?: AskableClient;
  /** Called when the request begins to wait for consent that only the host can get. */
  onWaitForHost?: () => void;
}

/** How and where to ask a question. */
export interface QuestionContext {
  /** Aborts when the answer no longer matters. */
  signal: AbortSignal;
  /** Whether the question directly follows the user's own click or key press. Only then may it take the focus. */
  mayTakeFocus: boolean;
  place?: QuestionPlace;
}
