import * as vscode from 'vscode';
import type { CallPrompt } from '../core/calls/call';
import { isDestructive } from '../core/catalog/tool';
import type { Span } from '../core/config/text';
import type { SavedCall } from '../core/saved/file';
import { runSavedCalls, type Outcome } from '../core/saved/run';
import { count } from '../core/text';
import { signalOf } from '../host/cancellation';
import type { Workbench } from '../host/workbench';

export type TestCall = SavedCall & { span: Span; fault?: string; item: vscode.TestItem };

async function confirmRun(prompts: CallPrompt[], { dialogs }: Workbench): Promise<boolean> {
  const lines = prompts.map(
    ({ tool, arguments: args }) =>
      `${tool?.fullName ?? ''}${tool && isDestructive(tool) ? ' (destructive)' : ''} ${JSON.stringify(args)}`,
  );
  const answer = await dialogs.ask({
    title: `Run ${count(prompts.length, 'saved call')} that no rule allows?`,
    detail: lines.join('\n'),
    choices: ['Run'],
    refusal: 'Refuse',
    isDangerous: prompts.some(({ tool }) => tool && isDestructive(tool)),
  });
  return answer !== undefined;
}

function report(run: vscode.TestRun, item: vscode.TestItem, outcome: Outcome): void {
  const placed = (message: vscode.TestMessage): vscode.TestMessage =>
    Object.assign(message, {
      location: item.uri && item.range && new vscode.Location(item.uri, item.range.start),
    });
  if (outcome.kind === 'passed') run.passed(item, outcome.milliseconds);
  else if (outcome.kind === 'skipped') run.skipped(item);
  else if (outcome.kind === 'errored') run.errored(item, placed(new vscode.TestMessage(outcome.message)));
  else
    run.failed(
      item,
      placed(vscode.TestMessage.diff(outcome.message, outcome.expected, outcome.actual)),
      outcome.milliseconds,
    );
}

/** Runs saved calls, and tells the editor's test run how each one ended. */
export async function runAsTests(
  run: vscode.TestRun,
  calls: readonly TestCall[],
  workbench: Workbench,
): Promise<void> {
  for (const { item } of calls) run.enqueued(item);
  await runSavedCalls(workbench.bay, calls, {
    signal: signalOf(run.token),
    confirmRun: (prompts) => confirmRun(prompts, workbench),
    onStart: ({ item }) => run.started(item),
    onOutcome: ({ item }, outcome) => report(run, item, outcome),
  });
}
