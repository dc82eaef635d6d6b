import * as vscode from 'vscode';
import { coalesce } from '../../../core';
import { plain } from '../../ui/plain-text';
import type { WaitingQuestion, WaitingQuestions } from '../../ui/questions/waiting';

/** The editor shows no more than three new notifications in 800 ms, and silently hides the next. */
const minIntervalMilliseconds = 400;

/** A progress notification, which is the only kind that an extension can reword or take back. */
class Notice {
  private readonly closing = new AbortController();
  private progress: vscode.Progress<{ message: string }> | undefined;

  constructor(
    private text: string,
    onClick: () => void,
  ) {
    const options: vscode.ProgressOptions = {
      location: vscode.ProgressLocation.Notification,
      title: 'Waiting',
    };
    // Its one button takes a label in place of `true`, which the typings leave out.
    Object.assign(options, { cancellable: 'Review' });
    const closed = new Promise((resolve) => this.closing.signal.addEventListener('abort', resolve));
    void vscode.window.withProgress(options, (progress, token) => {
      token.onCancellationRequested(onClick);
      this.progress = progress;
      // Any amount stills the bar, which would otherwise run to and fro for as long as the question waits.
      progress.report({ increment: 100, message: this.text });
      return closed;
    });
  }

  reword(text: string): void {
    if (text !== this.text) this.progress?.report({ message: (this.text = text) });
  }

  close(): void {
    this.closing.abort();
  }
}

/**
 * One notification for all the questions that no chat or page shows. A click on one that is being replaced is
 * lost, so it is replaced only for a further question, which must come into view even if the user hid the last.
 */
export function registerWaitingNotice(waiting: WaitingQuestions): vscode.Disposable {
  let shown: { notice: Notice; questions: WaitingQuestion[] } | undefined;
  let shownAt = -Infinity;
  const unseen = (): WaitingQuestion[] => waiting.all.filter(({ showings }) => showings === 0);
  const close = (): void => {
    shown?.notice.close();
    shown = undefined;
  };
  const review = (): void => {
    close();
    update();
    void unseen()[0]?.review.take();
  };
  const update = coalesce(50, (): void => {
    const questions = unseen();
    const [first] = questions;
    if (!first) {
      close();
      return;
    }
    const more = questions.length > 1 ? ` (and ${questions.length - 1} more)` : '';
    const text = `${plain(first.question.title, 200)}${more}`;
    if (shown && questions.every((question) => shown?.questions.includes(question))) {
      shown.questions = questions;
      shown.notice.reword(text);
      return;
    }
    if (performance.now() - shownAt < minIntervalMilliseconds) {
      update();
      return;
    }
    close();
    shownAt = performance.now();
    shown = { notice: new Notice(text, review), questions };
  });
  return vscode.Disposable.from(update, waiting.onDidChange(update), new vscode.Disposable(close));
}
