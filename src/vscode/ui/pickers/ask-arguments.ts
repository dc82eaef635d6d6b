import type { CompleteRequestParams } from '@modelcontextprotocol/client';
import type * as vscode from 'vscode';
import type { ServerSnapshot } from '../../../core';
import type { Services } from '../../services';
import { byUser } from '../commands/targets';
import { plain } from '../plain-text';
import { livePick } from './live-pick';

type Needs = Pick<Services, 'resources'>;

export interface ArgumentsQuestion {
  title: string;
  server: ServerSnapshot;
  ref: CompleteRequestParams['ref'];
  wanted: readonly { name: string; description?: string; required?: boolean }[];
  /** The values that are known already. */
  given?: Record<string, string>;
}

type Choice = vscode.QuickPickItem & { value?: string };

const choiceOf = (value: string): Choice => ({ label: plain(value), value });

/** Asks for the arguments of a prompt or a resource template, with the server's completions. */
export async function askArguments(
  { title, server, ref, wanted, given }: ArgumentsQuestion,
  { resources }: Needs,
): Promise<Record<string, string>> {
  const values = { ...given };
  for (const { name, description, required } of wanted) {
    const { value } = await livePick<Choice>({
      title: plain(`${title}: ${name}`),
      placeholder: plain(description ?? 'Type a value'),
      itemsFor(text) {
        if (text !== '') return [choiceOf(text)];
        return required ? [] : [{ label: '$(dash) Leave out' }];
      },
      async moreFor(text, signal) {
        const request = { ref, argument: { name, value: text }, context: { arguments: values } };
        const completion = await resources.complete(server.key, request, { ...byUser, signal });
        const completions = new Set(completion.values);
        completions.delete(text);
        return [...completions].map(choiceOf);
      },
    });
    if (value !== undefined) values[name] = value;
  }
  return values;
}
