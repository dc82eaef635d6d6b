import type { ServerContext } from '@modelcontextprotocol/server';
import type { OpenQuestion, QuestionPlace } from '../questions';
import { keepSpaces } from '../text';

/** The longest wait that a timer takes, which is over three weeks. A question has no time limit of its own. */
const noTimeout = 2 ** 31 - 1;

/**
 * Characters to escape. A client renders the message as Markdown or linkifies it, which must not apply to text
 * from a server or a model.
 */
const markup = /[\\`*~[\]<>&#$]|(?<=\])\(|:(?=\/\/)/g;
const unsafeInCode = /```|\]\(/;

function formOf({ title, text, review, answers }: OpenQuestion): { message: string; labels: string[] } {
  const escape = (words: string): string => words.replace(markup, '\\$&').replaceAll('\n', '  \n');
  if (text === undefined || unsafeInCode.test(text.quote))
    return {
      message: `${escape(title)}\n\nReview it to read all of it.`,
      labels: [review.label, answers[0].label],
    };
  const paragraphs = [
    escape(title),
    escape(text.detail),
    text.quote && `\`\`\`\n${keepSpaces(text.quote)}\n\`\`\``,
  ];
  return {
    message: paragraphs.filter(Boolean).join('\n\n'),
    // A client may pick the first choice by itself, so the first is Review, which answers nothing.
    labels: [review, ...answers].map(({ label }) => label),
  };
}

/** Asks the questions of one call through the gateway's client, as elicitations, until `ended` aborts. */
export function elicitationPlace(request: ServerContext['mcpReq'], ended: AbortSignal): QuestionPlace {
  return async (question) => {
    const { message, labels } = formOf(question);
    const answer = { type: 'string', title: 'Your answer', enum: labels } as const;
    const requestedSchema = { type: 'object', properties: { answer }, required: ['answer'] };
    const { action, content } = await request.send(
      { method: 'elicitation/create', params: { mode: 'form', message, requestedSchema } },
      { signal: AbortSignal.any([question.signal, ended]), timeout: noTimeout },
    );
    const [refusal] = question.answers;
    if (action === 'decline') await refusal.take();
    if (action !== 'accept') return;
    const offers = [question.review, ...question.answers].filter(({ label }) => labels.includes(label));
    await offers.find(({ label }) => label === content?.answer)?.take();
  };
}
