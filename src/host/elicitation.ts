import type { ElicitRequestParams, ElicitResult } from '@modelcontextprotocol/client';
import * as vscode from 'vscode';
import { isArray, stringsOf, type JsonObject } from '../core/json';
import { fieldsOf } from '../core/schema/fields';
import { openWebPage } from './browser';
import { tokenOf } from './cancellation';
import type { Dialogs } from './dialogs';
import { askFields } from './field-prompts';
import { serverQuestions } from './value-prompts';

function contentOf(values: JsonObject): ElicitResult['content'] {
  const scalar = (value: unknown): string | number | boolean =>
    typeof value === 'number' || typeof value === 'boolean' ? value : String(value);
  const entries = Object.entries(values).map(
    ([name, value]) => [name, isArray(value) ? stringsOf(value) : scalar(value)] as const,
  );
  return Object.fromEntries(entries);
}

/** Puts a server's question to the user: a form, or a page to visit. */
export function elicit(
  server: string,
  request: ElicitRequestParams,
  signal: AbortSignal,
  dialogs: Dialogs,
): Promise<ElicitResult> {
  const ask = async (): Promise<ElicitResult> => {
    if (signal.aborted) return { action: 'cancel' };
    const isPage = request.mode === 'url';
    const answer = await dialogs.ask({
      title: isPage ? `${server} asks you to open a web page` : `${server} has a question`,
      detail: isPage ? `${request.url}\n\n${request.message}` : request.message,
      choices: [isPage ? 'Open Page' : 'Answer…', 'Decline'],
    });
    if (answer === undefined) return { action: 'cancel' };
    if (answer === 'Decline') return { action: 'decline' };
    if (isPage) return { action: (await openWebPage(request.url)) ? 'accept' : 'cancel' };

    const fields = fieldsOf(request.requestedSchema);
    if (!fields) throw new Error('The form holds more than text, numbers and choices.');
    const { values } = await askFields({
      title: server,
      fields,
      actions: ['$(send) Send'],
      token: tokenOf(signal),
    });
    return { action: 'accept', content: contentOf(values) };
  };
  return serverQuestions.run(ask).catch((error: unknown) => {
    if (error instanceof vscode.CancellationError) return { action: 'cancel' };
    throw error;
  });
}
