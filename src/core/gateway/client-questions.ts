import { randomUUID } from 'node:crypto';
import type {
  CreateMessageRequestParams,
  CreateMessageResult,
  ElicitRequestParams,
  ElicitResult,
  McpServer,
} from '@modelcontextprotocol/server';
import { specTypeSchemas } from '@modelcontextprotocol/server';
import { repairSampled } from '../llm/images';
import { allowOnceLabel, type AskableClient, type OpenQuestion, type QuestionButton } from '../questions';
import { keepSpaces, oneLine } from '../text';
import { passedMeta } from './meta';

/** Whether a client shows a form of so many fields without harm. What it declares is checked besides. */
export type FormCheck = (clientName: string, fields: number) => boolean;

/** The longest wait that a timer takes, which is over three weeks. A question has no time limit of its own. */
const timeout = 2 ** 31 - 1;

/**
 * Characters to escape. A client renders the message as Markdown or linkifies it, which must not apply to text
 * from a server or a model.
 */
const markup = /[\\`*~[\]<>&#$]|(?<=\])\(|:(?=\/\/)/g;
const unsafeInCode = /```|\]\(/;

/** A client may pick the first choice by itself, so the first never grants anything. */
function formOf({ title, text, review, answers }: OpenQuestion): {
  message: string;
  offers: QuestionButton[];
} {
  const escape = (words: string): string => words.replace(markup, '\\$&').replaceAll('\n', '  \n');
  const harmless = [...new Set([review, answers[0]])];
  if (text === undefined || unsafeInCode.test(text.quote))
    return { message: `${escape(title)}\n\nReview it in VS Code to read all of it.`, offers: harmless };
  const paragraphs = [
    escape(title),
    escape(text.detail),
    text.quote && `\`\`\`\n${keepSpaces(text.quote)}\n\`\`\``,
  ];
  return {
    message: paragraphs.filter(Boolean).join('\n\n'),
    offers: [...harmless, ...answers.filter(({ label }) => label === allowOnceLabel)],
  };
}

/** Puts Patchbay's questions and its servers' to one client of the gateway. */
export class ClientQuestions implements AskableClient {
  constructor(
    private readonly server: McpServer['server'],
    private readonly showsForm: FormCheck,
  ) {}

  get consent(): AskableClient['consent'] {
    return this.takesForm(1) ? (question) => this.askConsent(question) : undefined;
  }

  elicit(
    server: string,
    request: ElicitRequestParams,
    signal: AbortSignal,
  ): Promise<ElicitResult> | undefined {
    const isShown =
      request.mode === 'url'
        ? this.server.getClientCapabilities()?.elicitation?.url !== undefined
        : this.takesForm(Object.keys(request.requestedSchema.properties).length);
    if (!isShown) return undefined;
    // The client says only that the gateway asks.
    const message = `${oneLine(server, 200)}: ${request.message}`;
    // The newest revision has no such id, and the client's needs one.
    const id = request.mode === 'url' && { elicitationId: randomUUID() };
    const params = { ...request, ...id, message, _meta: passedMeta(request._meta) };
    return this.server.request({ method: 'elicitation/create', params }, { signal, timeout });
  }

  sample(
    _server: string,
    request: CreateMessageRequestParams,
    signal: AbortSignal,
  ): Promise<CreateMessageResult> | undefined {
    if (!this.server.getClientCapabilities()?.sampling) return undefined;
    const messages = request.messages.map(({ content, ...message }) => ({
      ...message,
      content: Array.isArray(content) ? content.map(repairSampled) : repairSampled(content),
    }));
    const params = { ...request, messages, _meta: passedMeta(request._meta) };
    const method = 'sampling/createMessage';
    return this.server.request({ method, params }, specTypeSchemas.CreateMessageResult, { signal, timeout });
  }

  private takesForm(fields: number): boolean {
    const { server } = this;
    const isDeclared = server.getClientCapabilities()?.elicitation?.form !== undefined;
    return isDeclared && this.showsForm(server.getClientVersion()?.name ?? '', fields);
  }

  private async askConsent(question: OpenQuestion): Promise<void> {
    const { message, offers } = formOf(question);
    const answer = { type: 'string', title: 'Your answer', enum: offers.map(({ label }) => label) };
    const requestedSchema = { type: 'object', properties: { answer }, required: ['answer'] };
    const { action, content } = await this.server.request(
      { method: 'elicitation/create', params: { mode: 'form', message, requestedSchema } },
      { signal: question.signal, timeout },
    );
    if (action === 'decline') await question.answers[0].take();
    if (action === 'accept') await offers.find(({ label }) => label === content?.answer)?.take();
  }
}
