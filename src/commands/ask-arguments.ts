import type { CompleteRequestParams } from '@modelcontextprotocol/client';
import type * as vscode from 'vscode';
import type { Patchbay } from '../core/patchbay';
import type { Server } from '../core/servers/server';
import { livePick } from '../host/live-pick';
import { plain } from '../host/plain';

export interface ArgumentsQuestion {
  title: string;
  server: Server;
  ref: CompleteRequestParams['ref'];
  wanted: readonly { name: string; description?: string; required?: boolean }[];
  /** The values that are known already. */
  given?: Record<string, string>;
}

/** Asks for the arguments of a prompt or a resource template, with the server's completions. */
export async function askArguments(
  { title, server, ref, wanted, given }: ArgumentsQuestion,
  { reader }: Patchbay,
): Promise<Record<string, string>> {
  const values = { ...given };
  for (const { name, description, required } of wanted) {
    const itemsOf = (text: string, completions: string[]): (vscode.QuickPickItem & { value?: string })[] => [
      ...(text === '' && !required ? [{ label: '$(dash) Leave out' }] : []),
      ...[...new Set([...(text === '' ? [] : [text]), ...completions])].map((value) => ({
        label: plain(value),
        value,
      })),
    ];
    const { value } = await livePick({
      title: plain(`${title}: ${name}`),
      placeholder: plain(description ?? 'Type a value'),
      now: (text) => itemsOf(text, []),
      later: async (text, signal) =>
        itemsOf(
          text,
          await reader.complete(
            server,
            { ref, argument: { name, value: text }, context: { arguments: values } },
            signal,
          ),
        ),
    });
    if (value !== undefined) values[name] = value;
  }
  return values;
}
