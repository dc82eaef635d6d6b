import * as vscode from 'vscode';
import type { Definition } from '../../../core/config/entries/definition';
import type { Entry } from '../../../core/config/entries/entry';
import { parseConfig } from '../../../core/config/entries/parse';
import { editOnDisk } from '../../../core/config/jsonc/edit-on-disk';
import { applyTextEdits, type TextEdit } from '../../../core/config/jsonc/text';
import type { Source } from '../../../core/config/sources/source';
import type { Fix, Problem } from '../../../core/lint/problem';
import type { Workbench } from '../../services';
import { action } from '../../ui/commands/register';
import { tell } from '../../ui/notifications';
import { plain } from '../../ui/plain';
import { moveAllServers } from '../authoring/move-server';
import { askAndStore } from '../stored-values/commands';
import { savedFormOf, type CheckedFile } from './checked-file';

export interface Fixable {
  document: vscode.TextDocument;
  file: CheckedFile;
  source: Source;
  problem: Problem;
  diagnostic: vscode.Diagnostic;
}

function editOf({ document, file }: Fixable, edits: readonly TextEdit[]): vscode.WorkspaceEdit {
  const result = new vscode.WorkspaceEdit();
  for (const edit of edits) result.replace(document.uri, file.rangeOf(edit), edit.content);
  return result;
}

function loadable(text: string, source: Source, name: string): Definition & { entry: Entry } {
  const { entry, fault } = parseConfig(text, source).entries.find((parsed) => parsed.name === name) ?? {};
  if (!entry) throw new Error(`Correct the entry of ${name} first. ${fault ?? ''}`);
  return { name, source, entry, hides: [] };
}

async function storeSecret(
  fix: Extract<Fix, { kind: 'store-secret' }>,
  at: Fixable,
  { bay }: Workbench,
): Promise<void> {
  const { document, file, source } = at;
  const before = loadable(file.text, source, fix.server);
  const after = loadable(applyTextEdits(file.text, fix.edits), source, fix.server);
  const earlier = bay.values.find(after, fix.variable);
  if (earlier && ![undefined, fix.value].includes(await bay.values.read(earlier)))
    throw new Error(
      `${fix.server} has another value stored for ${fix.variable}, which this would replace. Clear that one first, or delete this one from the file.`,
    );
  const wasSaved = !document.isDirty;
  // Storing comes first: if it fails, the file still holds the only copy.
  await bay.values.store(after, after.entry, fix.variable, fix.value);
  if (savedFormOf(document) !== file.text || !(await vscode.workspace.applyEdit(editOf(at, fix.edits))))
    throw new Error('The file has changed meanwhile. Apply the fix again.');
  // The same thing runs with the same values, so there is nothing new to approve.
  if (bay.approvals.covers(before, bay.config.current)) await bay.approvals.approve(after);
  if (wasSaved) await document.save();
  const step = wasSaved ? '' : ' Save the file to take it out of there.';
  tell(
    `The secret is now in the editor's secret storage.${step} Claude Code and other clients need ${fix.variable} exported in their environment.`,
  );
}

async function setVariable(
  fix: Extract<Fix, { kind: 'set-variable' }>,
  { file, source }: Fixable,
  { bay }: Workbench,
): Promise<void> {
  const owner = loadable(file.text, source, fix.server);
  await askAndStore(owner, owner.entry, fix.variable, bay.values);
}

/** No edit of the text can reach the mark, and the editor keeps a file's encoding until it is told another. */
async function removeByteOrderMark({ document, file }: Fixable, { files }: Workbench): Promise<void> {
  await files.requireSaved(file.path);
  await editOnDisk(file.path, (text) =>
    text.startsWith('\uFEFF') ? [{ offset: 0, length: 1, content: '' }] : [],
  );
  await vscode.workspace.openTextDocument(document.uri, { encoding: 'utf8' });
}

function effectOf(fix: Fix, at: Fixable, workbench: Workbench): Pick<vscode.CodeAction, 'edit' | 'command'> {
  const run = (work: () => Promise<void>): Pick<vscode.CodeAction, 'command'> => ({
    command: action(fix.title, work),
  });
  switch (fix.kind) {
    case 'edit':
      return at.problem.code === 'syntax.bom'
        ? run(() => removeByteOrderMark(at, workbench))
        : { edit: editOf(at, fix.edits) };
    case 'store-secret':
      return run(() => storeSecret(fix, at, workbench));
    case 'set-variable':
      return run(() => setVariable(fix, at, workbench));
    case 'move-servers':
      return run(() => moveAllServers(at.source, fix.to, workbench));
  }
}

export function fixesFor(at: Fixable, workbench: Workbench): vscode.CodeAction[] {
  return at.problem.fixes.map((fix, index) =>
    Object.assign(new vscode.CodeAction(plain(fix.title), vscode.CodeActionKind.QuickFix), {
      diagnostics: [at.diagnostic],
      isPreferred: index === 0,
      ...effectOf(fix, at, workbench),
    }),
  );
}
