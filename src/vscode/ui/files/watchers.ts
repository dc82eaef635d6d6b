import * as vscode from 'vscode';

/** Calls back when anything that fits the pattern is created, changed or deleted. */
export function watchFiles(
  pattern: vscode.GlobPattern,
  onChange: (uri: vscode.Uri) => void,
  { ignoreChanges = false } = {},
): vscode.Disposable {
  const watcher = vscode.workspace.createFileSystemWatcher(pattern, false, ignoreChanges);
  const events = [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete];
  return vscode.Disposable.from(watcher, ...events.map((event) => event(onChange)));
}

/** Keeps one disposable for each key that is wanted, and none for any other. */
export class DisposableMap implements vscode.Disposable {
  private readonly held = new Map<string, vscode.Disposable>();

  keep(wanted: ReadonlyMap<string, () => vscode.Disposable>): void {
    for (const [key, item] of this.held) {
      if (wanted.has(key)) continue;
      item.dispose();
      this.held.delete(key);
    }
    for (const [key, create] of wanted) if (!this.held.has(key)) this.held.set(key, create());
  }

  dispose(): void {
    this.keep(new Map());
  }
}
