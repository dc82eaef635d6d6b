import * as vscode from 'vscode';
import type { Draft } from '../../../core/authoring/draft';
import type { DraftInput } from '../../../core/authoring/inputs';
import { storeAnswers } from '../../../core/authoring/store-answers';
import { entryKey, type Definition } from '../../../core/config/entries/definition';
import { givesServers } from '../../../core/config/sources/sources';
import { labelOf } from '../../../core/permissions/rules';
import type { Server } from '../../../core/servers/server';
import type { Workbench } from '../../services';
import { showEntry } from '../../ui/files/show-entry';
import { tell } from '../../ui/notifications';
import { approveByHand, confirmEntries } from '../approvals/commands';
import { startServer } from '../servers/life-cycle';
import { askInputs } from './ask-inputs';
import { pickScope } from './pick-scope';
import { confirmReplacing, confirmSharing, definitionsOf, writeServers, type Undo } from './write-servers';

/**
 * Asks for a scope and writes the servers there. What the user adds counts as approved, so text that they
 * have not seen, such as the clipboard's or a repository's, is shown to them first.
 */
export async function addDrafts(
  drafts: readonly Draft[],
  workbench: Workbench,
  { isUnseen }: { isUnseen: boolean },
): Promise<void> {
  const { bay, files } = workbench;
  const entries = new Map(drafts.map(({ name, value }) => [name, value]));
  const names = [...entries.keys()].join(', ');
  const source = await pickScope(`Add ${names}`, workbench, { first: drafts[0]?.scope });
  const definitions = definitionsOf(entries, source);
  if (isUnseen) await confirmEntries(definitions, workbench);
  if (source.shared) await confirmSharing(definitions, workbench);
  await files.requireSaved(source.path);
  await confirmReplacing(entries, source, workbench);
  const answers = new Map<Definition, Map<DraftInput, string>>();
  for (const definition of definitions) {
    const inputs = drafts.find(({ name }) => name === definition.name)?.inputs ?? [];
    answers.set(definition, await askInputs(definition, inputs, bay));
  }
  const undoStoring = new Map<string, Undo>();
  for (const [definition, given] of answers) {
    const undo = await storeAnswers(definition, given, bay);
    if (undo) undoStoring.set(entryKey(definition), undo);
  }
  const restoreValues = async (): Promise<void> => {
    for (const undo of undoStoring.values()) await undo();
  };
  // An entry that is replaced by its like is not restarted, and would go on with its earlier values.
  const runningWithInputs = (): Server[] =>
    bay.servers.all.filter(
      ({ definition, connection }) =>
        definition && undoStoring.has(entryKey(definition)) && connection.isWanted,
    );
  const restart = (servers: Server[]): Promise<unknown> =>
    Promise.all(servers.filter(({ block }) => !block).map((server) => startServer(server, workbench)));
  const outdated = runningWithInputs();

  // A start may ask for a token, so the focus is settled before anything can start, and never goes to the file.
  await vscode.commands.executeCommand('patchbay.servers.focus');
  const undoWriting = await writeServers(entries, source, workbench).catch(async (error: unknown) => {
    await restoreValues();
    throw error;
  });
  const undo = async (): Promise<void> => {
    await undoWriting();
    await restoreValues();
    await restart(runningWithInputs());
  };
  if (source.scope === 'project' && definitions[0])
    await showEntry(definitions[0], workbench, { preserveFocus: true });
  const listed = approveByHand(definitions, workbench);

  const { settings, workspace } = bay.config.current;
  const notes = drafts.flatMap(({ name, notes }) =>
    notes.map((note) => (drafts.length > 1 ? `${name}: ${note}` : note)),
  );
  if (!givesServers(source, settings)) notes.unshift('It is not loaded while "patchbay.strictConfig" is on.');
  tell([`Added ${names} to ${labelOf(source, workspace.folders)}.`, ...notes].join(' '), { Undo: undo });
  await listed;
  await restart(outdated);
}
