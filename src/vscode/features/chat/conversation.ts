import * as vscode from 'vscode';
import {
  activityOf,
  oneLine,
  plainBlocksOf,
  recall,
  said,
  type CallView,
  type ChatTools,
  type Message,
  type ToolCall,
} from '../../../core';
import { literal, plain } from '../../ui/plain-text';

/** The earlier turns of a chat, and the tools found in them. A turn that no model answered is recalled as it was shown. */
export function historyOf({ history }: vscode.ChatContext): { earlier: Message[][]; found: string[] } {
  const earlier: Message[][] = [];
  let found: string[] = [];
  let asked = '';
  for (const turn of history) {
    if (turn instanceof vscode.ChatRequestTurn) {
      asked = turn.command ? `/${turn.command} ${turn.prompt}` : turn.prompt;
      continue;
    }
    const memory = recall(turn.result.metadata?.memory);
    const shown = turn.response
      .map((part) => (part instanceof vscode.ChatResponseMarkdownPart ? part.value.value : ''))
      .join('');
    if (memory) earlier.push(memory.messages);
    else if (asked && shown) earlier.push([said('user', asked), said('assistant', shown)]);
    found = memory?.found ?? found;
  }
  return { earlier, found };
}

/** The editor hides progress once more follows, so each call also leaves a line that says how it ended. */
export function showCall(call: ToolCall, tools: ChatTools, stream: vscode.ChatResponseStream): CallView {
  const { doing, done, subject } = activityOf(tools.resolve(call));
  const showProgress = (detail: string): void =>
    stream.progress(literal(plain(`${doing} ${subject}${detail}`)));
  showProgress('');
  return {
    progress: ({ message, progress, total }) =>
      showProgress(`: ${message ?? (total ? `${progress} of ${total}` : progress)}`),
    end(result) {
      const [first] = plainBlocksOf(result);
      const cause = first?.type === 'text' ? oneLine(first.text, 200) : 'It failed.';
      const line = result.isError
        ? `$(error) ${literal(plain(cause.includes(subject) ? cause : `${subject}: ${cause}`, 400))}`
        : `$(check) ${literal(plain(`${done} ${subject}`))}`;
      stream.markdown(new vscode.MarkdownString(`\n\n${line}\n\n`, true));
    },
  };
}
