import type * as vscode from 'vscode';
import type { Definition } from '../core/config/definition';
import { rawEntry, setValue } from '../core/config/edits';
import { parseConfig } from '../core/config/parse';
import type { Source } from '../core/config/source';
import { sourceFor, type WritableScope } from '../core/config/sources';
import type { Patchbay } from '../core/patchbay';
import { labelOf } from '../core/policy/rules';
import { literalSecrets } from '../core/secrets/mask';
import { answered } from '../host/cancellation';
import { tell } from '../host/dialogs';
import type { Workbench } from '../host/workbench';
import { confirmEntries } from './approve';
import { pickScope } from './pick-scope';
import { definitionOf, registerOnServer } from './pick-server';
import { confirmReplacing, definitionsOf, writeServers } from './write-servers';

/** The old entry keeps its values, for an Undo. One that was given to another command or URL stays behind. */
async function copyStoredValues(from: Definition, to: Source, { values }: Patchbay): Promise<void> {
  const { name, entry } = from;
  for (const stored of values.list(from)) {
    const value = await values.read(stored);
    if (entry && value !== undefined && values.isBoundTo(stored, entry))
      await values.store({ name, source: to }, entry, stored.variable, value);
  }
}

async function confirmSharing(definitions: readonly Definition[], { dialogs }: Workbench): Promise<void> {
  const names = definitions
    .filter(({ entry }) => entry && literalSecrets(entry).length > 0)
    .map(({ name }) => name);
  if (names.length === 0) return;
  const detail = `The entry of ${names.join(', ')} holds a secret, and others can read that file. A quick fix there moves it to the secret storage.`;
  await answered(
    dialogs.ask({ title: 'Move a secret into a shared file?', detail, choices: ['Move'], isDangerous: true }),
  );
}

async function move(
  names: readonly string[],
  from: Source,
  to: Source,
  workbench: Workbench,
): Promise<() => Promise<void>> {
  const { bay, files } = workbench;
  const text = await files.read(from.path);
  const entries = new Map(
    names.map((name) => [name, rawEntry(text, from, name)] as const).filter(([, value]) => value),
  );
  const definitions = definitionsOf(entries, from);
  const unapproved = definitions.filter(
    (definition) => from.shared && !bay.approvals.covers(definition, bay.config.current),
  );
  // The user's own files need no approval, so moving an entry there is approving it.
  if (!to.shared) await confirmEntries(unapproved, workbench);
  else if (!from.shared) await confirmSharing(definitions, workbench);
  await confirmReplacing(entries, to, workbench);

  for (const definition of definitions) {
    await copyStoredValues(definition, to, bay);
    if (to.shared && !unapproved.includes(definition))
      await bay.approvals.approve({ ...definition, source: to });
  }
  // Writing comes before removing, so that a failure between the two loses nothing.
  const undoWriting = await writeServers(entries, to, workbench);
  const undoRemoving = await writeServers(
    new Map([...entries.keys()].map((name) => [name, undefined])),
    from,
    workbench,
  );
  return () => undoRemoving().then(undoWriting);
}

function announce(names: readonly string[], to: Source, undo: () => Promise<void>, { bay }: Workbench): void {
  tell(
    `Moved ${names.join(', ')} to the ${to.scope} scope, in ${labelOf(to, bay.config.current.workspace.folders)}.`,
    { Undo: undo },
  );
}

/** Moves every server out of a file that Claude Code does not read them from. */
export async function moveAllServers(
  from: Source,
  scope: WritableScope,
  workbench: Workbench,
): Promise<void> {
  const { bay, files } = workbench;
  const to = sourceFor(scope, from.folder ?? bay.host.home, bay.host);
  const namesIn = (text: string): string[] => parseConfig(text, from).entries.map(({ name }) => name);
  const names = namesIn(await files.read(from.path));
  const undo = await move(names, from, to, workbench);
  if (from.format === 'claude-settings')
    await files.change(from.path, (text) =>
      namesIn(text).length > 0 ? [] : setValue(text, from.pointer, undefined),
    );
  announce(names, to, undo, workbench);
}

export function registerMoveServer(workbench: Workbench): vscode.Disposable {
  return registerOnServer(workbench, {
    async moveServer(server) {
      const { name, source } = definitionOf(server);
      const to = await pickScope(`Move ${name}`, workbench, { except: source });
      announce([name], to, await move([name], source, to, workbench), workbench);
    },
  });
}
