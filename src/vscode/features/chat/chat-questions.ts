import { once } from 'node:events';
import type * as vscode from 'vscode';
import { keepSpaces, type QuestionPlace } from '../../../core';
import { literal } from '../../ui/plain-text';
import type { AnswerTokens } from '../../ui/questions/answer-tokens';

/** A quotation wraps in a narrow chat, where a code block would hide the ends of its lines. */
function quoted(text: string): string {
  return literal(keepSpaces(text)).replace(/^/gm, '> ');
}

/** Shows the questions of a chat turn in its answer, with a button for each choice. */
export function chatPlace(stream: vscode.ChatResponseStream, tokens: AnswerTokens): QuestionPlace {
  return async ({ title, text, review, answers, signal }) => {
    const paragraphs = text
      ? [literal(text.detail), text.quote && quoted(text.quote)]
      : ['Review it to read all of it.'];
    stream.markdown(`\n\n${[`**${literal(title)}**`, ...paragraphs].join('\n\n')}\n\n`);
    for (const offer of text ? answers : [review, ...answers])
      stream.button(tokens.commandFor(offer, signal));
    await once(signal, 'abort');
  };
}
