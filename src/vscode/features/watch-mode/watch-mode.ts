import { isAbsolute, posix, relative } from 'node:path';
import * as vscode from 'vscode';
import { entryKey, placesOf, type Definition } from '../../../core/config/entries/definition';
import { coalesce } from '../../../core/events';
import type { Server } from '../../../core/servers/server';
import type { Patchbay } from '../../../core/service/core';
import type { Workbench } from '../../services';
import { answered } from '../../ui/cancellation';
import { DisposableMap, watchFiles } from '../../ui/files/watchers';
import { definitionOf, registerOnServer } from '../../ui/pickers/pick-server';
import { plain } from '../../ui/plain';
import { startServer } from '../servers/life-cycle';

/** What tools and the server itself write there is no edit of its code. */
const generated = /(?:^|[\\/])(?:node_modules|\.git|\.venv|__pycache__)(?:[\\/]|$)/;

function folderOf({ source }: Definition, { config, host }: Patchbay): string {
  return placesOf(source, config.current.workspace.folders, host.home).folder;
}

/** The files of the script's kind, beside and below it. */
function suggestGlob({ entry }: Definition, folder: string): string {
  const script =
    entry?.type === 'stdio' ? entry.args.find((arg) => /\.(?:[cm]?[jt]s|py|rb)$/.test(arg)) : undefined;
  if (script === undefined) return 'src/**';
  const { dir, ext } = posix.parse(
    (isAbsolute(script) ? relative(folder, script) : script)
      .replace(/^\$\{[^}]*\}/, '.')
      .replaceAll('\\', '/'),
  );
  return posix.join(dir, '**', `*${ext}`);
}

async function watchServer(server: Server, workbench: Workbench): Promise<void> {
  const { bay } = workbench;
  const definition = definitionOf(server);
  const box = vscode.window.showInputBox({
    title: plain(`Watch ${server.id}`),
    prompt: 'It restarts when these files change, and changes to its tools are accepted unasked.',
    value: suggestGlob(definition, folderOf(definition, bay)),
    validateInput: (text) =>
      /^\s*(?:$|\.\.|\/)/.test(text)
        ? 'Enter a glob within the workspace folder, such as src/**.'
        : undefined,
    ignoreFocusOut: true,
  });
  await bay.servers.setWatchGlob(definition, posix.normalize((await answered(box)).trim()));
  await startServer(server, workbench);
}

function watch(server: Server, folder: string, glob: string, { servers }: Patchbay): vscode.Disposable {
  // The tree and the entry's squiggle say why a restart failed.
  const restart = coalesce(300, () => void servers.start(server).catch(() => undefined));
  const pattern = new vscode.RelativePattern(folder, glob);
  // On Linux the editor's watcher can miss folders that were made in one go, as a new server's are.
  const saves = vscode.workspace.onDidSaveTextDocument((document) => {
    if (vscode.languages.match({ pattern }, document)) restart();
  });
  const watcher = watchFiles(pattern, ({ fsPath }) => {
    // A server that has never run was just written, and its dependencies are not installed yet.
    const hasRun = server.catalog !== undefined || server.status !== 'disconnected';
    if (hasRun && !generated.test(relative(folder, fsPath))) restart();
  });
  return vscode.Disposable.from(restart, saves, watcher);
}

export function registerWatchMode(workbench: Workbench): vscode.Disposable {
  const { bay } = workbench;
  const watchers = new DisposableMap();
  const follow = (): void => {
    const wanted = new Map<string, () => vscode.Disposable>();
    for (const server of bay.servers.all) {
      const { definition, block } = server;
      const glob = server.watchGlob;
      if (definition && glob !== undefined && !block)
        wanted.set(entryKey(definition) + glob, () => watch(server, folderOf(definition, bay), glob, bay));
    }
    watchers.keep(wanted);
  };
  follow();
  return vscode.Disposable.from(
    watchers,
    bay.onDidChange(follow),
    registerOnServer(workbench, {
      watchServer: (server) => watchServer(server, workbench),
      unwatchServer: (server) => bay.servers.setWatchGlob(definitionOf(server), undefined),
    }),
  );
}
