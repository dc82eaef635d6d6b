import * as vscode from 'vscode';
import type { Entry, Owner, Patchbay } from '../../../core';
import { answered } from '../cancellation';
import { tell } from '../notifications';
import { askText } from './ask-text';

export const whereKept = "It is kept in the editor's secret storage, for this entry.";

export function valueTitle(server: string, variable: string): string {
  return `${server} needs a value for \${${variable}}`;
}

/** Opens a password box at once. Resolves with undefined when it is dismissed, and never with an empty value. */
export function askValue(
  server: string,
  variable: string,
  withdrawn?: AbortSignal,
): Promise<string | undefined> {
  const check = (text: string): string | undefined =>
    text === '' ? 'Type the value, or press Escape.' : undefined;
  return askText(
    { title: valueTitle(server, variable), prompt: whereKept, password: true, check },
    withdrawn,
  );
}

/** Rejects with a `CancellationError` when the user gives no value. Replacing a value can be undone. */
export async function askAndStore(
  owner: Owner,
  entry: Entry,
  variable: string,
  values: Patchbay['values'],
  afterChange: () => unknown = () => undefined,
): Promise<void> {
  const value = await answered(askValue(owner.name, variable));
  const earlier = values.find(owner, variable);
  if (value.trim() === '') {
    if (earlier) tell(`Nothing was typed, so ${variable} keeps its stored value.`);
    throw new vscode.CancellationError();
  }
  const undo = earlier && (await values.restorerOf(earlier));
  await values.store(owner, entry, variable, value);
  if (undo) tell(`Replaced the stored value of ${variable}.`, { Undo: () => undo().then(afterChange) });
  await afterChange();
}
