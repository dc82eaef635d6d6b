import * as vscode from 'vscode';
import type { Draft } from '../core/authoring/draft';
import { givesServers } from '../core/config/sources';
import { labelOf } from '../core/policy/rules';
import { showEntry } from '../editor/show-entry';
import { tell } from '../host/dialogs';
import type { Workbench } from '../host/workbench';
import { confirmEntries } from './approve';
import { pickScope } from './pick-scope';
import { confirmReplacing, confirmSharing, definitionsOf, writeServers } from './write-servers';

/**
 * Asks for a scope and writes the servers there. What the user adds counts as approved, so text that they
 * have not seen, such as the clipboard's or a repository's, is shown to them first.
 */
export async function addDrafts(
  drafts: readonly Draft[],
  workbench: Workbench,
  { isUnseen }: { isUnseen: boolean },
): Promise<void> {
  const { bay } = workbench;
  const entries = new Map(drafts.map(({ name = 'server', value }) => [name, value]));
  const names = [...entries.keys()].join(', ');
  const source = await pickScope(`Add ${names}`, workbench, { first: drafts[0]?.scope });
  const definitions = definitionsOf(entries, source);
  if (isUnseen) await confirmEntries(definitions, workbench);
  if (source.shared) await confirmSharing(definitions, workbench);
  await confirmReplacing(entries, source, workbench);
  const undo = await writeServers(entries, source, workbench);
  const listed = bay.servers.approve(definitions);
  // These take the focus, which must not happen once the user has been told and has moved on.
  await vscode.commands.executeCommand('patchbay.servers.focus');
  if (source.scope === 'project' && definitions[0]) await showEntry(definitions[0], workbench);

  const { settings, workspace } = bay.config.current;
  const notes = drafts.flatMap(({ name, notes }) =>
    notes.map((note) => (drafts.length > 1 ? `${name ?? ''}: ${note}` : note)),
  );
  if (!givesServers(source, settings)) notes.unshift('It is not loaded while "patchbay.strictConfig" is on.');
  tell([`Added ${names} to ${labelOf(source, workspace.folders)}.`, ...notes].join(' '), { Undo: undo });
  await listed;
}
