import * as vscode from 'vscode';
import {
  applyTextEdits,
  editOnDisk,
  parseConfig,
  type Definition,
  type Entry,
  type Fix,
  type Problem,
  type Source,
  type TextEdit,
} from '../../../core';
import type { Services } from '../../services';
import { action } from '../../ui/commands/register';
import { byUser } from '../../ui/commands/targets';
import { tell } from '../../ui/notifications';
import { askAndStore } from '../../ui/pickers/value-prompts';
import { plain } from '../../ui/plain-text';
import { savedFormOf, type CheckedFile } from './checked-file';

type Needs = Pick<Services, 'approvals' | 'files' | 'moveAllServers' | 'values'>;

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
  { values, approvals }: Needs,
): Promise<void> {
  const { document, file, source } = at;
  const before = loadable(file.text, source, fix.server);
  const after = loadable(applyTextEdits(file.text, fix.edits), source, fix.server);
  const earlier = values.find(after, fix.variable);
  if (earlier && ![undefined, fix.value].includes(await values.read(earlier)))
    throw new Error(
      `${fix.server} has another value stored for ${fix.variable}, which this would replace. Clear that one first, or delete this one from the file.`,
    );
  const wasSaved = !document.isDirty;
  // Storing comes first: if it fails, the file still holds the only copy.
  await values.store(after, after.entry, fix.variable, fix.value);
  if (savedFormOf(document) !== file.text || !(await vscode.workspace.applyEdit(editOf(at, fix.edits))))
    throw new Error('The file has changed meanwhile. Apply the fix again.');
  // The same thing runs with the same values, so there is nothing new to approve.
  if (approvals.covers(before)) await approvals.approveAhead(after, byUser);
  if (wasSaved) await document.save();
  const step = wasSaved ? '' : ' Save the file to take it out of there.';
  tell(
    `The secret is now in the editor's secret storage.${step} Claude Code and other clients need ${fix.variable} exported in their environment.`,
  );
}

async function setVariable(
  fix: Extract<Fix, { kind: 'set-variable' }>,
  { file, source }: Fixable,
  { values }: Needs,
): Promise<void> {
  const owner = loadable(file.text, source, fix.server);
  await askAndStore(owner, owner.entry, fix.variable, values);
}

/** No edit of the text can reach the mark, and the editor keeps a file's encoding until it is told another. */
async function removeByteOrderMark({ document, file }: Fixable, { files }: Needs): Promise<void> {
  await files.requireSaved(file.path);
  await editOnDisk(file.path, (text) =>
    text.startsWith('\uFEFF') ? [{ offset: 0, length: 1, content: '' }] : [],
  );
  await vscode.workspace.openTextDocument(document.uri, { encoding: 'utf8' });
}

function effectOf(fix: Fix, at: Fixable, services: Needs): Pick<vscode.CodeAction, 'edit' | 'command'> {
  const run = (work: () => Promise<void>): Pick<vscode.CodeAction, 'command'> => ({
    command: action(fix.title, work),
  });
  switch (fix.kind) {
    case 'edit':
      return at.problem.code === 'syntax.bom'
        ? run(() => removeByteOrderMark(at, services))
        : { edit: editOf(at, fix.edits) };
    case 'store-secret':
      return run(() => storeSecret(fix, at, services));
    case 'set-variable':
      return run(() => setVariable(fix, at, services));
    case 'move-servers':
      return run(() => services.moveAllServers(at.source, fix.to));
  }
}

export function fixesFor(at: Fixable, services: Needs): vscode.CodeAction[] {
  return at.problem.fixes.map((fix, index) =>
    Object.assign(new vscode.CodeAction(plain(fix.title), vscode.CodeActionKind.QuickFix), {
      diagnostics: [at.diagnostic],
      isPreferred: index === 0,
      ...effectOf(fix, at, services),
    }),
  );
}
