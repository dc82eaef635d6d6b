import * as vscode from 'vscode';

export interface LiveQuestion<Item> {
  title: string;
  placeholder: string;
  /** The items that can be shown at once for what has been typed. */
  now(text: string): Item[];
  /** Replaces them when it resolves, unless more has been typed by then. */
  later?(text: string, signal: AbortSignal): Promise<Item[]>;
}

/** A picker whose items follow what is typed. Dismissing it rejects with a `CancellationError`. */
export function livePick<Item extends vscode.QuickPickItem>(question: LiveQuestion<Item>): Promise<Item> {
  const picker = vscode.window.createQuickPick<Item>();
  Object.assign(picker, { title: question.title, placeholder: question.placeholder, ignoreFocusOut: true });
  let typing: AbortController | undefined;
  const show = (items: Item[]): void => {
    const shape = (list: readonly Item[]): string =>
      JSON.stringify(list.map(({ label, description }) => [label, description]));
    // Setting the same items again would move the selection back to the top.
    if (shape(items) !== shape(picker.items))
      picker.items = items.map((item) => ({ ...item, alwaysShow: true }));
  };
  const follow = async (): Promise<void> => {
    typing?.abort();
    const { signal } = (typing = new AbortController());
    const text = picker.value.trim();
    show(question.now(text));
    picker.busy = question.later !== undefined;
    const items = await question.later?.(text, signal).catch(() => undefined);
    if (signal.aborted) return;
    picker.busy = false;
    if (items) show(items);
  };
  return new Promise<Item>((resolve, reject) => {
    picker.onDidChangeValue(follow);
    picker.onDidAccept(() => {
      // Just after its items were replaced, a picker reports no selection.
      const picked = picker.selectedItems[0] ?? picker.items[0];
      if (picked) resolve(picked);
    });
    picker.onDidHide(() => reject(new vscode.CancellationError()));
    void follow();
    picker.show();
  }).finally(() => {
    typing?.abort();
    picker.dispose();
  });
}
