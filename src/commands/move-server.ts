import type * as vscode from 'vscode';
import { rawEntry, setValue } from '../core/config/edits';
import { parseConfig } from '../core/config/parse';
import type { Source } from '../core/config/source';
import { sourceFor, type WritableScope } from '../core/config/sources';
import { labelOf } from '../core/policy/rules';
import { carryOver } from '../core/servers/carry-over';
import { tell } from '../host/dialogs';
import type { Workbench } from '../host/workbench';
import { confirmEntries } from './approve';
import { pickScope } from './pick-scope';
import { definitionOf, registerOnServer } from './pick-server';
import { confirmReplacing, confirmSharing, definitionsOf, writeServers } from './write-servers';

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
  const config = bay.config.current;
  const unapproved = definitions.filter(
    (definition) => from.shared && !(config.workspace.trusted && bay.approvals.covers(definition, config)),
  );
  // The user's own files need no approval, so moving an entry there is approving it.
  if (!to.shared) await confirmEntries(unapproved, workbench);
  else if (!from.shared) await confirmSharing(definitions, workbench);
  await confirmReplacing(entries, to, workbench);

  for (const definition of definitions) {
    await carryOver(definition, to, bay);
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
