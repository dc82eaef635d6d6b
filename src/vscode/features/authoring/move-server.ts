import { isDeepStrictEqual } from 'node:util';
import type * as vscode from 'vscode';
import { rawEntry, serverMapPath, setValue, treeOf } from '../../../core/config/entries/edits';
import {
  asStrictJson,
  commentKey,
  commentsOf,
  readEntryText,
  takesComments,
  type EntryText,
} from '../../../core/config/entries/entry-text';
import { parseConfig } from '../../../core/config/entries/parse';
import { within } from '../../../core/config/jsonc/comments';
import { nodeAt } from '../../../core/config/jsonc/nodes';
import { endOf, type TextEdit } from '../../../core/config/jsonc/text';
import type { Source } from '../../../core/config/sources/source';
import { sourceFor, type WritableScope } from '../../../core/config/sources/sources';
import { labelOf } from '../../../core/permissions/rules';
import { carryOver } from '../../../core/servers/carry-over';
import type { Workbench } from '../../services';
import { tell } from '../../ui/notifications';
import { definitionOf, registerOnServer } from '../../ui/pickers/pick-server';
import { confirmEntries } from '../approvals/commands';
import { pickScope } from './pick-scope';
import {
  confirmReplacing,
  confirmSharing,
  definitionsOf,
  writeEntryTexts,
  writeServers,
  type Undo,
} from './write-servers';

interface Moved {
  undo: Undo;
  notes: string[];
}

function textsOf(names: readonly string[], text: string, source: Source): Map<string, EntryText> {
  const mapPath = serverMapPath(text, source);
  return new Map(
    names.flatMap((name) => {
      const entry = readEntryText(text, mapPath, name);
      return entry ? [[name, entry] as const] : [];
    }),
  );
}

async function move(
  names: readonly string[],
  from: Source,
  to: Source,
  workbench: Workbench,
): Promise<Moved> {
  const { bay, files } = workbench;
  await files.requireSaved(from.path);
  await files.requireSaved(to.path);
  const text = await files.read(from.path);
  const entries = new Map(
    names.map((name) => [name, rawEntry(text, from, name)] as const).filter(([, value]) => value),
  );
  if (entries.size === 0)
    throw new Error(`${from.path} holds no entry of ${names.join(', ')} that can be moved.`);
  const texts = textsOf([...entries.keys()], text, from);
  const definitions = definitionsOf(entries, from);
  const config = bay.config.current;
  const unapproved = definitions.filter(
    (definition) => from.shared && !(config.workspace.trusted && bay.approvals.covers(definition, config)),
  );
  // The user's own files need no approval, so moving an entry there is approving it.
  if (!to.shared) await confirmEntries(unapproved, workbench);
  else if (!from.shared) await confirmSharing(definitions, workbench, texts);
  await confirmReplacing(entries, to, workbench);

  if (!isDeepStrictEqual(textsOf([...entries.keys()], await files.read(from.path), from), texts))
    throw new Error(`The entry in ${from.path} has changed meanwhile, so nothing was moved. Try again.`);
  const isStrict = !takesComments(await files.read(to.path), to);
  const notes =
    isStrict && [...texts.values()].some((entry) => commentsOf(entry).length > 0)
      ? [`The comments are now under "${commentKey}", since Claude Code cannot read a file with comments.`]
      : [];
  const placed = new Map([...texts].map(([name, entry]) => [name, isStrict ? asStrictJson(entry) : entry]));

  for (const definition of definitions) {
    await carryOver(definition, to, bay);
    if (to.shared && !unapproved.includes(definition))
      await bay.approvals.approve({ ...definition, source: to });
  }
  // Writing comes before removing, so that a failure between the two loses nothing.
  const undoWriting = await writeEntryTexts(placed, to, workbench);
  const undoRemoving = await writeServers(
    new Map([...entries.keys()].map((name) => [name, undefined])),
    from,
    workbench,
  ).catch(async (error: unknown) => {
    await undoWriting();
    throw error;
  });
  return { undo: () => undoRemoving().then(undoWriting), notes };
}

function announce(names: readonly string[], to: Source, { undo, notes }: Moved, { bay }: Workbench): void {
  const file = labelOf(to, bay.config.current.workspace.folders);
  tell([`Moved ${names.join(', ')} to the ${to.scope} scope, in ${file}.`, ...notes].join(' '), {
    Undo: undo,
  });
}

/** Removes the key that held the servers, once it holds nothing, not even a comment. */
function removeEmptyMap(text: string, { pointer }: Source): TextEdit[] {
  const { root, comments } = treeOf(text, pointer);
  const map = nodeAt(root, pointer);
  const isEmpty =
    map?.type === 'object' &&
    map.members.length === 0 &&
    within(comments, map.offset, endOf(map)).length === 0;
  return isEmpty ? setValue(text, pointer, undefined) : [];
}

/** Moves every server out of a file that Claude Code does not read them from. */
export async function moveAllServers(
  from: Source,
  scope: WritableScope,
  workbench: Workbench,
): Promise<void> {
  const { bay, files } = workbench;
  const to = sourceFor(scope, from.folder ?? bay.host.home, bay.host);
  await files.requireSaved(from.path);
  const names = parseConfig(await files.read(from.path), from).entries.map(({ name }) => name);
  const { undo, notes } = await move(names, from, to, workbench);
  const tidied = await files.change(from.path, (text) =>
    from.format === 'claude-settings' ? removeEmptyMap(text, from) : [],
  );
  announce(names, to, { undo: () => files.undo(from.path, tidied, () => []).then(undo), notes }, workbench);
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
