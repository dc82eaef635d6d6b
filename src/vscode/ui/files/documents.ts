import * as vscode from 'vscode';
import { fingerprint } from '../../../core';

const scheme = 'patchbay';
const maxClosedDocuments = 20;

interface Held {
  content: Uint8Array;
  mtime: number;
  /** Ends whatever keeps the document up to date. */
  updates?: vscode.Disposable;
}

/** The files that the editor's tabs show. */
export function urisOf({ input }: vscode.Tab): vscode.Uri[] {
  if (input instanceof vscode.TabInputTextDiff) return [input.original, input.modified];
  return input instanceof vscode.TabInputText || input instanceof vscode.TabInputCustom ? [input.uri] : [];
}

export function allTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap((group) => group.tabs);
}

export function isShown(uri: vscode.Uri): boolean {
  return allTabs().flatMap(urisOf).map(String).includes(String(uri));
}

/** Read-only documents that live in memory: resources, results, reports and diffs. */
export class Documents implements vscode.FileSystemProvider {
  private readonly changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.changed.event;
  private readonly held = new Map<string, Held>();

  register(): vscode.Disposable {
    // Tabs outlive a reload of the window, and their content does not.
    const stale = allTabs().filter((tab) => urisOf(tab).some((uri) => uri.scheme === scheme));
    if (stale.length > 0) void vscode.window.tabGroups.close(stale, true);
    const options = { isReadonly: true, isCaseSensitive: true };
    return vscode.workspace.registerFileSystemProvider(scheme, this, options);
  }

  /** The file name's extension picks the language or viewer. The same `identity` gives the same document. */
  put(identity: unknown, fileName: string, content: string | Uint8Array): vscode.Uri {
    const name = fileName.replace(/[\\/\p{Cc}]/gu, '_').slice(-120);
    const uri = vscode.Uri.from({ scheme, path: `/${name}`, query: fingerprint(identity).slice(0, 12) });
    const earlier = this.held.get(uri.toString());
    this.held.delete(uri.toString());
    this.dropOldest();
    this.held.set(uri.toString(), {
      ...earlier,
      content: typeof content === 'string' ? Buffer.from(content) : content,
      mtime: Math.max(Date.now(), (earlier?.mtime ?? 0) + 1),
    });
    if (earlier) this.changed.fire([{ type: vscode.FileChangeType.Changed, uri }]);
    return uri;
  }

  /** Ties a subscription to a document that has none, for as long as the document is held. */
  keepUpdated(uri: vscode.Uri, subscribe: () => vscode.Disposable): void {
    this.find(uri).updates ??= subscribe();
  }

  async show(identity: unknown, fileName: string, content: string): Promise<void> {
    await vscode.window.showTextDocument(this.put(identity, fileName, content), { preview: true });
  }

  stat(uri: vscode.Uri): vscode.FileStat {
    const { content, mtime } = this.find(uri);
    return { type: vscode.FileType.File, ctime: 0, mtime, size: content.length };
  }

  readFile(uri: vscode.Uri): Uint8Array {
    return this.find(uri).content;
  }

  watch = (): vscode.Disposable => vscode.Disposable.from();
  readDirectory = (): [] => [];
  createDirectory = refuse;
  writeFile = refuse;
  delete = refuse;
  rename = refuse;

  private find(uri: vscode.Uri): Held {
    // The image viewer adds a parameter of its own to the query.
    const held = this.held.get(uri.with({ query: uri.query.split('&')[0] }).toString());
    if (!held) throw vscode.FileSystemError.FileNotFound(uri);
    return held;
  }

  private dropOldest(): void {
    const open = new Set(allTabs().flatMap(urisOf).map(String));
    const closed = [...this.held].filter(([key]) => !open.has(key));
    for (const [key, { updates }] of closed.slice(0, -maxClosedDocuments)) {
      updates?.dispose();
      this.held.delete(key);
    }
  }
}

function refuse(uri: vscode.Uri): never {
  throw vscode.FileSystemError.NoPermissions(uri);
}
