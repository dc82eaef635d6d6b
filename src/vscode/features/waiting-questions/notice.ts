import * as vscode from 'vscode';
import { coalesce } from '../../../core';
import { plain } from '../../ui/plain-text';
import type { WaitingQuestion, WaitingQuestions } from '../../ui/questions/waiting';

/**
 * A progress notification is the only kind that an extension can take back. Its one button takes a label in
 * place of `true`, which the typings leave out.
 */
function notify(title: string, button: string, onClick: () => void, signal: AbortSignal): void {
  const options: vscode.ProgressOptions = { location: vscode.ProgressLocation.Notification, title };
  Object.assign(options, { cancellable: button });
  const ended = new Promise((resolve) => signal.addEventListener('abort', resolve));
  void vscode.window.withProgress(options, (progress, token) => {
    token.onCancellationRequested(onClick);
    // Any amount stills the bar, which would otherwise run to and fro for as long as the question waits.
    progress.report({ increment: 100 });
    return ended;
  });
}

/** The editor shows no more than three new notifications in 800 ms, and silently hides the next. */
const minIntervalMilliseconds = 400;

/** One notification for all the questions that no chat or page shows. */
export function registerWaitingNotice(waiting: WaitingQuestions): vscode.Disposable {
  let shown: { first: WaitingQuestion; count: number; closing: AbortController } | undefined;
  let shownAt = -Infinity;
  const close = (): void => {
    shown?.closing.abort();
    shown = undefined;
  };
  const update = coalesce(50, (): void => {
    const unseen = waiting.all.filter(({ showings }) => showings === 0);
    const [first] = unseen;
    if (shown?.first === first && shown?.count === unseen.length) return;
    if (shown && !unseen.includes(shown.first)) close();
    if (!first) return;
    if (performance.now() - shownAt < minIntervalMilliseconds) return update();
    close();
    shownAt = performance.now();
    shown = { first, count: unseen.length, closing: new AbortController() };
    const more = unseen.length > 1 ? ` (and ${unseen.length - 1} more)` : '';
    const review = (): void => {
      close();
      update();
      void first.review.take();
    };
    notify(
      `Waiting: ${plain(first.question.title, 200)}${more}`,
      first.review.label,
      review,
      shown.closing.signal,
    );
  });
  return vscode.Disposable.from(update, waiting.onDidChange(update), new vscode.Disposable(close));
}
