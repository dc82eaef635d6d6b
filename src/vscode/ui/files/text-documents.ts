import * as vscode from 'vscode';
import {
  abortable,
  endOf,
  logged,
  readText,
  type Edit,
  type FileChange,
  type Span,
  type TextEdit,
} from '../../../core';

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
export async function catchUp<E>(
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
      await abortable(reported, AbortSignal.timeout(catchUpMilliseconds)).catch(
        logged('The editor did not report a change to a file in time'),
      );
  } finally {
    listener?.dispose();
  }
}

/** The editor keeps its copy of a file after the tab closes, and that copy trails what is written to the disk. */
export async function openCurrent(path: string): Promise<vscode.TextDocument> {
  const document = await vscode.workspace.openTextDocument(path);
  const bare = (text: string): string => text.replace(/^\uFEFF|\r/g, '');
  const trails = (text: string): boolean => !document.isDirty && bare(text) !== bare(document.getText());
  await catchUp(
    vscode.workspace.onDidChangeTextDocument,
    async () => (await readText(path).then(trails, logged(`${path} could not be read`))) ?? false,
    (change) => change.document === document,
  );
  return document;
}

export async function save(document: vscode.TextDocument): Promise<void> {
  if (document.isDirty && !(await document.save())) throw new Error('The editor could not save it.');
}

/** An edit that cannot be saved is taken out again, or the file would show a rule that does not hold. */
export async function changeDocument(document: vscode.TextDocument, edit: Edit): Promise<FileChange> {
  if (document.isDirty) throw new Error('It was edited meanwhile. Save it, then try again.');
  const before = document.getText();
  const apply = (edits: TextEdit[]): Thenable<boolean> =>
    vscode.workspace.applyEdit(workspaceEditOf(document, edits));
  if (!(await apply(edit(before)))) throw new Error('The editor could not edit it.');
  await save(document).catch(async (error: unknown) => {
    await apply([{ offset: 0, length: document.getText().length, content: before }]);
    throw error;
  });
  // The editor may have formatted the file as it saved.
  return { before, after: document.getText() };
}
