import * as vscode from 'vscode';

type Items<Item> = readonly Item[] | Thenable<readonly Item[]>;
type Options = Omit<vscode.QuickPickOptions, 'ignoreFocusOut'>;

/**
 * A list that stays open until it is answered or dismissed. A tree that redraws, or a panel, can take the focus
 * back just as the list opens, and the command would end without a word.
 */
export function showPick<Item extends vscode.QuickPickItem>(
  items: Items<Item>,
  options: Options & { canPickMany: true },
  token?: vscode.CancellationToken,
): Thenable<Item[] | undefined>;
export function showPick<Item extends vscode.QuickPickItem>(
  items: Items<Item>,
  options: Options,
  token?: vscode.CancellationToken,
): Thenable<Item | undefined>;
export function showPick(
  items: Items<vscode.QuickPickItem>,
  options: Options,
  token?: vscode.CancellationToken,
): Thenable<unknown> {
  // eslint-disable-next-line no-restricted-syntax -- This is the one place that calls it.
  return vscode.window.showQuickPick(items, { ...options, ignoreFocusOut: true }, token);
}
