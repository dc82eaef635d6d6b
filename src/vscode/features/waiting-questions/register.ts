import * as vscode from 'vscode';
import type { Services } from '../../services';
import { registerCommands } from '../../ui/commands/register';
import { QuestionTarget } from '../../ui/commands/targets';
import { registerWaitingNotice } from './notice';

export function registerWaitingQuestions({ waiting }: Pick<Services, 'waiting'>): vscode.Disposable {
  return vscode.Disposable.from(
    registerWaitingNotice(waiting),
    registerCommands({
      reviewWaiting: (target) =>
        void (target instanceof QuestionTarget ? target.waiting : waiting.all[0])?.review.take(),
    }),
  );
}
