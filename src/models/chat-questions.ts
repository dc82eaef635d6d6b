import { once } from 'node:events';
import * as vscode from 'vscode';
import type { QuestionPlace } from '../core/asking';
import { literal } from '../host/plain';
import type { AnswerTokens } from '../host/questions/tokens';

/** A quotation wraps in a narrow chat, where a code block would hide the ends of its lines. */
function quoted(text: string): string {
  return literal(text.replace(/(?<=^| ) /gm, '\u00a0')).replace(/^/gm, '> ');
}

/** Shows the questions of a chat turn in its answer, with a button for each choice. */
export function chatPlace(stream: vscode.ChatResponseStream, tokens: AnswerTokens): QuestionPlace {
  return async ({ title, text, review, answers, signal }) => {
    const paragraphs = text
      ? [literal(text.detail), text.quote && quoted(text.quote)]
      : ['Review it to read all of it.'];
    const heading = `$(question) **${literal(title)}**`;
    stream.markdown(new vscode.MarkdownString(`\n\n${[heading, ...paragraphs].join('\n\n')}\n\n`, true));
    for (const offer of text ? answers : [review, ...answers])
      stream.button(tokens.commandFor(offer, signal));
    await once(signal, 'abort');
  };
}
