import { basename, dirname, relative } from 'node:path';
import * as vscode from 'vscode';
import type { Patchbay } from '../../core';
import { DisposableMap, watchFiles } from '../ui/files/watchers';

function patternOf(path: string): vscode.RelativePattern {
  // Within the workspace its own watcher also sees a file whose folder does not exist yet.
  const folder = vscode.workspace.getWorkspaceFolder(vscode.Uri.file(path));
  const way = folder ? relative(folder.uri.fsPath, path).replaceAll('\\', '/') : basename(path);
  return new vscode.RelativePattern(folder ?? dirname(path), way.replace(/[*?[{}]/g, '[$&]'));
}

function isBelowWorkspaceFolder(path: string): boolean {
  const folder = vscode.workspace.getWorkspaceFolder(vscode.Uri.file(path));
  return folder !== undefined && relative(folder.uri.fsPath, path) !== '';
}

/** Reloads the configuration whenever something that it is made from changes. */
export function watchConfig({ config, onChange }: Pick<Patchbay, 'config' | 'onChange'>): vscode.Disposable {
  const watchers = new DisposableMap();
  const reload = (): void => void config.reload();
  // The editor's settings files too: it announces no change between a broken file and an empty one.
  const follow = (): void => {
    const watch = (path: string) => () => watchFiles(patternOf(path), () => void config.reload(path));
    // Of a folder that appears with its files in it, as at a checkout, only the folder may be reported.
    const folders = config.paths.map((path) => dirname(path)).filter(isBelowWorkspaceFolder);
    watchers.keep(new Map([...config.paths, ...folders].map((path) => [path, watch(path)])));
  };
  follow();
  return vscode.Disposable.from(
    watchers,
    onChange(['config'], follow),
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
