import { isDeepStrictEqual } from 'node:util';
import {
  asStrictJson,
  commentKey,
  commentsOf,
  endOf,
  labelOf,
  nodeAt,
  parseConfig,
  rawEntry,
  readEntryText,
  serverMapPath,
  setValue,
  sourceFor,
  takesComments,
  treeOf,
  within,
  withOwnSandboxes,
  type EntryText,
  type ServerSnapshot,
  type Source,
  type TextEdit,
  type WritableScope,
} from '../../../core';
import type { Services } from '../../services';
import { byUser } from '../../ui/commands/targets';
import { tell } from '../../ui/notifications';
import { definitionOf } from '../../ui/pickers/pick-server';
import { confirmEntries } from '../../ui/questions/confirm-entries';
import { pickScope } from './pick-scope';
import {
  confirmReplacing,
  confirmSharing,
  definitionsOf,
  writeEntryTexts,
  writeServers,
  type Undo,
} from './write-servers';

type Needs = Pick<
  Services,
  'approvals' | 'config' | 'dialogs' | 'files' | 'host' | 'permissions' | 'sandboxes' | 'servers' | 'values'
>;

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

async function move(names: readonly string[], from: Source, to: Source, services: Needs): Promise<Moved> {
  const { files } = services;
  await files.requireSaved(from.path);
  await files.requireSaved(to.path);
  const read = async (): Promise<string> => withOwnSandboxes(await files.read(from.path), from, names);
  const text = await read();
  const entries = new Map(
    names.map((name) => [name, rawEntry(text, from, name)] as const).filter(([, value]) => value),
  );
  if (entries.size === 0)
    throw new Error(`${from.path} holds no entry of ${names.join(', ')} that can be moved.`);
  const texts = textsOf([...entries.keys()], text, from);
  const definitions = definitionsOf(entries, from);
  const config = services.config.current;
  const unapproved = definitions.filter(
    (definition) => from.shared && !(config.workspace.trusted && services.approvals.covers(definition)),
  );
  // The user's own files need no approval, so moving an entry there is approving it.
  const sandboxed = to.shared ? [] : await confirmEntries(unapproved, services);
  if (to.shared && !from.shared) await confirmSharing(definitions, services, texts);
  await confirmReplacing(entries, to, services);

  if (!isDeepStrictEqual(textsOf([...entries.keys()], await read(), from), texts))
    throw new Error(`The entry in ${from.path} has changed meanwhile, so nothing was moved. Try again.`);
  const isStrict = !takesComments(await files.read(to.path), to);
  const notes =
    isStrict && [...texts.values()].some((entry) => commentsOf(entry).length > 0)
      ? [`The comments are now under "${commentKey}", since Claude Code cannot read a file with comments.`]
      : [];
  const placed = new Map([...texts].map(([name, entry]) => [name, isStrict ? asStrictJson(entry) : entry]));

  await services.sandboxes.turnOn(sandboxed);
  for (const definition of definitions) {
    await services.sandboxes.prepareMove(definition, to);
    await services.servers.prepareMove(definition, to, byUser);
    if (to.shared && !unapproved.includes(definition))
      await services.approvals.approveAhead({ ...definition, source: to }, byUser);
  }
  // Writing comes before removing, so that a failure between the two loses nothing.
  const undoWriting = await writeEntryTexts(placed, to, services);
  const undoRemoving = await writeServers(
    new Map([...entries.keys()].map((name) => [name, undefined])),
    from,
    services,
  ).catch(async (error: unknown) => {
    await undoWriting();
    throw error;
  });
  return { undo: () => undoRemoving().then(undoWriting), notes };
}

function announce(names: readonly string[], to: Source, { undo, notes }: Moved, { config }: Needs): void {
  const file = labelOf(to, config.current.workspace.folders);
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

export async function moveAllServers(from: Source, scope: WritableScope, services: Needs): Promise<void> {
  const { files } = services;
  const to = sourceFor(scope, from.folder ?? services.host.home, services.host);
  await files.requireSaved(from.path);
  const names = parseConfig(await files.read(from.path), from).entries.map(({ name }) => name);
  const { undo, notes } = await move(names, from, to, services);
  const tidied = await files.change(from.path, (text) =>
    from.format === 'claude-settings' ? removeEmptyMap(text, from) : [],
  );
  announce(names, to, { undo: () => files.undo(from.path, tidied, () => []).then(undo), notes }, services);
}

export async function moveServer(server: ServerSnapshot, services: Needs): Promise<void> {
  const { name, source } = definitionOf(server);
  const to = await pickScope(`Move ${name}`, services, { except: source });
  announce([name], to, await move([name], source, to, services), services);
}
