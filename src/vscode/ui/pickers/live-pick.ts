import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';
import { logged } from '../../../core';

export interface LiveQuestion<Item> {
  title: string;
  placeholder: string;
  /** The items that can be shown at once for what has been typed. Enter takes the first. */
  itemsFor(text: string): Item[];
  /** Items that take time, such as a server's completions. They go below the others. */
  moreFor?(text: string, signal: AbortSignal): Promise<Item[]>;
  /**
   * Enter on an empty list takes the first of those when it comes, if that row led the list before it emptied.
   * With this it takes any other too, unseen. Only for a pick that changes nothing.
   */
  takesUnseen?: boolean;
  /** An item that only explains something leaves the picker open. */
  canPick?(item: Item): boolean;
}

/** The items for one content of the box. */
interface Listing<Item> {
  items: Item[];
  /** Until the window has drawn them, the row that it reports is one of an earlier list. */
  isDrawn: boolean;
  /** Enter was pressed on a text whose first item was still to come. */
  isAwaited: boolean;
  outdated: AbortController;
}

const isSameRow = (a?: vscode.QuickPickItem, b?: vscode.QuickPickItem): boolean =>
  a?.label === b?.label && a?.description === b?.description;

/** A picker sends its changes on a timer, and the window handles messages in order. */
async function drawn(): Promise<void> {
  await setTimeout(0);
  await vscode.commands.executeCommand('noop');
}

/**
 * A picker whose items follow what is typed. It resolves with an item for the text that the box holds at the
 * moment of Enter, also when the list lags behind. Dismissing it rejects with a `CancellationError`.
 */
export function livePick<Item extends vscode.QuickPickItem>(question: LiveQuestion<Item>): Promise<Item> {
  const picker = vscode.window.createQuickPick<Item>();
  Object.assign(picker, { title: question.title, placeholder: question.placeholder, ignoreFocusOut: true });
  let current: Listing<Item> | undefined;
  let lastLeader: Item | undefined;

  const show = (listing: Listing<Item>, added: Item[]): void => {
    const highlighted = listing.isDrawn ? picker.activeItems[0] : undefined;
    picker.items = listing.items = [
      ...listing.items,
      ...added.map((item) => ({ ...item, alwaysShow: true })),
    ];
    picker.activeItems = highlighted ? [highlighted] : listing.items.slice(0, 1);
    lastLeader = listing.items[0] ?? lastLeader;
  };

  return new Promise<Item>((resolve, reject) => {
    const take = (item: Item | undefined): void => {
      if (item && (question.canPick?.(item) ?? true)) resolve(item);
    };
    const follow = async (text: string): Promise<void> => {
      current?.outdated.abort();
      const outdated = new AbortController();
      const listing: Listing<Item> = { items: [], isDrawn: false, isAwaited: false, outdated };
      show((current = listing), question.itemsFor(text));
      picker.busy = question.moreFor !== undefined;
      const more = question
        .moreFor?.(text, outdated.signal)
        .catch(logged('A picker could not get more items', 'debug'));
      await drawn();
      listing.isDrawn = true;
      const added = (await more) ?? [];
      if (outdated.signal.aborted) return;
      picker.busy = false;
      if (listing.isAwaited && (question.takesUnseen || isSameRow(added[0], lastLeader))) take(added[0]);
      if (added.length > 0) show(listing, added);
    };
    picker.onDidChangeValue((text) => follow(text).catch(reject));
    picker.onDidAccept(() => {
      if (!current) return;
      current.isAwaited = current.items.length === 0 && picker.value !== '';
      take((current.isDrawn ? picker.selectedItems[0] : undefined) ?? current.items[0]);
    });
    picker.onDidHide(() => reject(new vscode.CancellationError()));
    follow('').catch(reject);
    picker.show();
  }).finally(() => {
    current?.outdated.abort();
    picker.dispose();
  });
}
