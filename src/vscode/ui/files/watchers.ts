import { basename, dirname, relative } from 'node:path';
import * as vscode from 'vscode';
import type { ConfigStore } from '../../../core/config/store';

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

function patternOf(path: string): vscode.RelativePattern {
  // Within the workspace its own watcher also sees a file whose folder does not exist yet.
  const folder = vscode.workspace.getWorkspaceFolder(vscode.Uri.file(path));
  const way = folder ? relative(folder.uri.fsPath, path).replaceAll('\\', '/') : basename(path);
  return new vscode.RelativePattern(folder ?? dirname(path), way.replace(/[*?[{}]/g, '[$&]'));
}

/** Reloads the configuration whenever something that it is made from changes. */
export function watchConfig(config: ConfigStore): vscode.Disposable {
  const watchers = new DisposableMap();
  const reload = (): void => void config.reload();
  // The editor's settings files too: it announces no change between a broken file and an empty one.
  const follow = (): void => {
    const watch = (path: string) => () => watchFiles(patternOf(path), () => void config.reload(path));
    watchers.keep(new Map(config.paths.map((path) => [path, watch(path)])));
  };
  follow();
  return vscode.Disposable.from(
    watchers,
    config.onDidChange(follow),
    // Whether git ignores `settings.local.json` decides whose file it is.
    watchFiles('**/.gitignore', reload),
    vscode.workspace.onDidSaveTextDocument(({ uri }) => {
      if (config.paths.includes(uri.fsPath)) void config.reload(uri.fsPath);
    }),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration('patchbay')) reload();
    }),
    vscode.workspace.onDidChangeWorkspaceFolders(reload),
    vscode.workspace.onDidGrantWorkspaceTrust(reload),
    vscode.window.onDidChangeWindowState(({ focused }) => void (focused && config.settle())),
  );
}
