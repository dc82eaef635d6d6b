import * as vscode from 'vscode';
import {
  entryKey,
  givesServers,
  labelOf,
  storeAnswers,
  type Definition,
  type Draft,
  type DraftInput,
  type ServerSnapshot,
} from '../../../core';
import type { Services } from '../../services';
import { byUser } from '../../ui/commands/targets';
import { showEntry } from '../../ui/files/show-entry';
import { tell } from '../../ui/notifications';
import { confirmEntries } from '../../ui/questions/confirm-entries';
import { startServer } from '../../ui/start-server';
import { askInputs } from './ask-inputs';
import { pickScope } from './pick-scope';
import { confirmReplacing, confirmSharing, definitionsOf, writeServers, type Undo } from './write-servers';

type Needs = Pick<
  Services,
  'approvals' | 'config' | 'dialogs' | 'files' | 'host' | 'permissions' | 'sandboxes' | 'servers' | 'values'
>;

/**
 * Asks for a scope and writes the servers there. What the user adds counts as approved, so text that they
 * have not seen, such as the clipboard's or a repository's, is shown to them first.
 */
export async function addDrafts(
  drafts: readonly Draft[],
  services: Needs,
  { isUnseen }: { isUnseen: boolean },
): Promise<void> {
  const { files } = services;
  const entries = new Map(drafts.map(({ name, value }) => [name, value]));
  const names = [...entries.keys()].join(', ');
  const source = await pickScope(`Add ${names}`, services, { first: drafts[0]?.scope });
  const definitions = definitionsOf(entries, source);
  const sandboxed = isUnseen ? await confirmEntries(definitions, services) : [];
  if (source.shared) await confirmSharing(definitions, services);
  await files.requireSaved(source.path);
  await confirmReplacing(entries, source, services);
  const answers = new Map<Definition, Map<DraftInput, string>>();
  for (const definition of definitions) {
    const inputs = drafts.find(({ name }) => name === definition.name)?.inputs ?? [];
    answers.set(definition, await askInputs(definition, inputs, services));
  }
  await services.sandboxes.turnOn(sandboxed);
  const undoStoring = new Map<string, Undo>();
  for (const [definition, given] of answers) {
    const undo = await storeAnswers(definition, given, services);
    if (undo) undoStoring.set(entryKey(definition), undo);
  }
  const restoreValues = async (): Promise<void> => {
    for (const undo of undoStoring.values()) await undo();
  };
  // An entry that is replaced by its like is not restarted, and would go on with its earlier values.
  const runningWithInputs = (): ServerSnapshot[] =>
    services.servers.all.filter(
      ({ definition, isInUse }) => definition && undoStoring.has(entryKey(definition)) && isInUse,
    );
  const restart = (servers: ServerSnapshot[]): Promise<unknown> =>
    Promise.all(servers.filter(({ block }) => !block).map((server) => startServer(server, services)));
  const outdated = runningWithInputs();

  // A start may ask for a token, so the focus is settled before anything can start, and never goes to the file.
  await vscode.commands.executeCommand('patchbay.servers.focus');
  const undoWriting = await writeServers(entries, source, services).catch(async (error: unknown) => {
    await restoreValues();
    throw error;
  });
  const undo = async (): Promise<void> => {
    await undoWriting();
    await restoreValues();
    await restart(runningWithInputs());
  };
  if (source.scope === 'project' && definitions[0])
    await showEntry(definitions[0], services, { preserveFocus: true });
  const listed = services.approvals.approve(definitions, byUser);

  const { settings, workspace } = services.config.current;
  const notes = drafts.flatMap(({ name, notes }) =>
    notes.map((note) => (drafts.length > 1 ? `${name}: ${note}` : note)),
  );
  if (!givesServers(source, settings)) notes.unshift('It is not loaded while "patchbay.strictConfig" is on.');
  tell([`Added ${names} to ${labelOf(source, workspace.folders)}.`, ...notes].join(' '), { Undo: undo });
  await listed;
  await restart(outdated);
}
