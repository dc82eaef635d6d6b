import { basename, isAbsolute } from 'node:path';
import * as vscode from 'vscode';
import { editOnDisk, readText, type Change, type Edit } from '../core/config/edit-on-disk';
import type { ConfigStore } from '../core/config/store';
import { applyTextEdits, endOf, type Span, type TextEdit } from '../core/config/text';
import { messageOf } from '../core/errors';
import { abortable, Queue } from '../core/events';
import { allTabs, isShown, urisOf } from './documents';

export function rangeOf(document: vscode.TextDocument, span: Span): vscode.Range {
  return new vscode.Range(document.positionAt(span.offset), document.positionAt(endOf(span)));
}

function workspaceEditOf(document: vscode.TextDocument, edits: readonly TextEdit[]): vscode.WorkspaceEdit {
  const result = new vscode.WorkspaceEdit();
  for (const edit of edits) result.replace(document.uri, rangeOf(document, edit), edit.content);
  return result;
}

/** How long the editor gets to read a file that has just been saved. */
const catchUpMilliseconds = 3000;

/** Does some work, and then waits for the editor to report a change, if the work says that one is due. */
async function catchUp<E>(
  event: vscode.Event<E>,
  isDue: () => Promise<boolean>,
  fits: (change: E) => boolean = () => true,
): Promise<void> {
  let listener: vscode.Disposable | undefined;
  const reported = new Promise<void>((resolve) => {
    listener = event((change) => fits(change) && resolve());
  });
  try {
    if (await isDue())
      await abortable(reported, AbortSignal.timeout(catchUpMilliseconds)).catch(() => undefined);
  } finally {
    listener?.dispose();
  }
}

/** The editor keeps its copy of a file after the tab closes, and that copy trails what is written to the disk. */
async function openCurrent(path: string): Promise<vscode.TextDocument> {
  const document = await vscode.workspace.openTextDocument(path);
  const bare = (text: string): string => text.replace(/^\uFEFF|\r/g, '');
  const trails = (text: string): boolean => !document.isDirty && bare(text) !== bare(document.getText());
  await catchUp(
    vscode.workspace.onDidChangeTextDocument,
    () => readText(path).then(trails, () => false),
    (change) => change.document === document,
  );
  return document;
}

/** Shows and edits the files that hold servers, rules and saved calls. */
export class Files {
  private readonly changes = new Queue();

  constructor(
    private readonly config: ConfigStore,
    readonly userSettings: string,
  ) {}

  /** The path by which the core knows a document. */
  pathOf({ uri }: vscode.TextDocument): string | undefined {
    if (uri.scheme === 'vscode-userdata')
      return basename(uri.path) === 'settings.json' ? this.userSettings : undefined;
    return uri.scheme === 'file' ? uri.fsPath : undefined;
  }

  /** Opens the file, with the cursor where `locate` says. */
  async show(path: string, locate?: (text: string) => Span | undefined): Promise<vscode.TextEditor> {
    const document = await this.open(path);
    const span = locate?.(document.getText());
    return vscode.window.showTextDocument(document, { selection: span && rangeOf(document, span) });
  }

  async read(path: string): Promise<string> {
    return this.withDocument(path, (document) => Promise.resolve(document?.getText() ?? readText(path)));
  }

  /** Edits and saves a file, and resolves when the core has read it. In an open editor, Undo takes it back. */
  change(path: string, edit: Edit): Promise<Change> {
    const run = async (): Promise<Change> => {
      if (!isAbsolute(path))
        throw new Error('This workspace has no file for its settings yet. Save the workspace first.');
      const change = await this.withDocument(path, (document) =>
        document ? this.changeDocument(document, path, edit) : this.settled(path, editOnDisk(path, edit)),
      );
      await this.config.reload();
      return change;
    };
    return this.changes.run(run).catch((error: unknown) => {
      throw new Error(`${path} was not changed. ${messageOf(error)}`);
    });
  }

  /** Takes a change back: to the letter while the file is as it was left, and otherwise by `inverse`. */
  async undo(path: string, { before, after }: Change, inverse: Edit): Promise<void> {
    await this.change(path, (text) =>
      text === after ? [{ offset: 0, length: text.length, content: before }] : inverse(text),
    );
  }

  private async open(path: string): Promise<vscode.TextDocument> {
    if (path !== this.userSettings) return openCurrent(path);
    await vscode.commands.executeCommand('workbench.action.openSettingsJson');
    const document = vscode.workspace.textDocuments.find(
      (open) => this.pathOf(open) === path && isShown(open.uri),
    );
    if (!document) throw new Error('The user settings could not be opened.');
    return document;
  }

  /** Gives the work the editor's copy of the file where that is the one that counts, and otherwise none. */
  private async withDocument<T>(
    path: string,
    work: (document: vscode.TextDocument | undefined) => Promise<T>,
  ): Promise<T> {
    if (path !== this.userSettings) {
      // Claude Code rewrites `.claude.json` faster than an editor's copy follows.
      const inEditor = basename(path) !== '.claude.json' && isShown(vscode.Uri.file(path));
      return work(inEditor ? await this.open(path) : undefined);
    }
    const before = new Set(allTabs().flatMap(urisOf).map(String));
    const document = await this.open(path);
    try {
      // code-server keeps them in a plain file, and shows a copy that follows no change to it.
      return await work(document.uri.scheme === 'file' && !document.isDirty ? undefined : document);
    } finally {
      const opened = allTabs().filter((tab) => urisOf(tab).map(String).includes(String(document.uri)));
      if (!before.has(String(document.uri)) && !document.isDirty) await vscode.window.tabGroups.close(opened);
    }
  }

  private changeDocument(document: vscode.TextDocument, path: string, edit: Edit): Promise<Change> {
    const run = async (): Promise<Change> => {
      const before = document.getText();
      const edits = edit(before);
      const isSaved =
        (await vscode.workspace.applyEdit(workspaceEditOf(document, edits))) &&
        (!document.isDirty || (await document.save()));
      if (!isSaved) throw new Error('The editor could not save it.');
      return { before, after: applyTextEdits(before, edits) };
    };
    return this.settled(path, run());
  }

  /** The editor reads its settings some time after they are saved, and the core gets them from the editor. */
  private async settled(path: string, saving: Promise<Change>): Promise<Change> {
    if (!this.config.current.workspace.settings.some((level) => level.path === path)) return saving;
    if (path === this.userSettings) {
      const change = await saving;
      // code-server does not watch this file. Removing a setting that is not there makes any editor read it again.
      await vscode.workspace.getConfiguration().update('patchbay.none', undefined, true);
      return change;
    }
    await catchUp(vscode.workspace.onDidChangeConfiguration, () =>
      saving.then(({ before, after }) => after !== before),
    );
    return saving;
  }
}
