import {
  findSecrets,
  inSteps,
  labelOf,
  literalSecrets,
  parseConfig,
  putEntryText,
  rawEntry,
  readEntryText,
  removeServer,
  serverMapPath,
  setServer,
  type Definition,
  type Edit,
  type EntryText,
  type JsonObject,
  type Source,
  type TextEdit,
} from '../../../core';
import type { Services } from '../../services';
import { answered } from '../../ui/cancellation';

type Needs = Pick<Services, 'config' | 'dialogs' | 'files'>;

/** Entries as they are written, by name. Undefined stands for none of that name. */
export type Written = ReadonlyMap<string, JsonObject | undefined>;

function editsFor(text: string, source: Source, entries: Written): TextEdit[] {
  const steps = [...entries].map(
    ([name, value]) =>
      (current: string) =>
        value ? setServer(current, source, name, value) : removeServer(current, source, name),
  );
  return inSteps(text, steps);
}

/** Puts entries in as they were written elsewhere. Undefined stands for none of that name. */
function editsForTexts(
  text: string,
  source: Source,
  entries: ReadonlyMap<string, EntryText | undefined>,
): TextEdit[] {
  const steps = [...entries].map(
    ([name, entry]) =>
      (current: string) =>
        entry
          ? putEntryText(current, serverMapPath(current, source), name, entry)
          : removeServer(current, source, name),
  );
  return inSteps(text, steps);
}

/** What the entries would be once they are written to the source. */
export function definitionsOf(entries: Written, source: Source): Definition[] {
  const text = JSON.stringify({ servers: Object.fromEntries(entries) });
  const parsed = parseConfig(text, { format: source.format, pointer: ['servers'] }).entries;
  return parsed.map(({ name, entry }) => ({ name, source, entry, hides: [] }));
}

/** Rejects with a `CancellationError` when the source has one of the names and the user wants to keep it. */
export async function confirmReplacing(
  entries: Written,
  source: Source,
  { files, dialogs, config }: Needs,
): Promise<void> {
  const text = await files.read(source.path);
  const taken = [...entries.keys()].filter((name) => rawEntry(text, source, name));
  if (taken.length === 0) return;
  const detail = `${labelOf(source, config.current.workspace.folders)} has an entry of that name already.`;
  await answered(
    dialogs.ask({ title: `Replace ${taken.join(', ')}?`, detail, choices: ['Replace'], isDangerous: true }),
  );
}

/**
 * Rejects with a `CancellationError` when an entry holds a secret and the user does not want it shared.
 * `texts` has the entries that move as they are written, where a comment or an unknown key can hold one too.
 */
export async function confirmSharing(
  definitions: readonly Definition[],
  { dialogs }: Needs,
  texts?: ReadonlyMap<string, EntryText>,
): Promise<void> {
  const isWrittenOut = ({ leading, body, trailing }: EntryText): boolean =>
    [...leading, body, ...trailing].some((text) => findSecrets({ text }).length > 0);
  const names = definitions
    .filter(({ name, entry }) => {
      const text = texts?.get(name);
      return (entry && literalSecrets(entry).length > 0) || (text && isWrittenOut(text));
    })
    .map(({ name }) => name);
  if (names.length === 0) return;
  const detail = `The entry of ${names.join(', ')} holds a secret, and others can read that file. A quick fix there moves it to the secret storage.`;
  await answered(
    dialogs.ask({
      title: 'Write a secret into a shared file?',
      detail,
      choices: ['Write It'],
      isDangerous: true,
    }),
  );
}

export type Undo = () => Promise<void>;

async function changeEntries(
  names: readonly string[],
  source: Source,
  edit: Edit,
  { files }: Needs,
): Promise<Undo> {
  const change = await files.change(source.path, edit);
  const restore: Edit = (text) => {
    const mapPath = serverMapPath(change.before, source);
    return editsForTexts(
      text,
      source,
      new Map(names.map((name) => [name, readEntryText(change.before, mapPath, name)])),
    );
  };
  return () => files.undo(source.path, change, restore);
}

/** Sets and removes entries in one edit, and resolves with the way to take it back. */
export function writeServers(entries: Written, source: Source, services: Needs): Promise<Undo> {
  return changeEntries([...entries.keys()], source, (text) => editsFor(text, source, entries), services);
}

/** As `writeServers`, for entries that keep their text. */
export function writeEntryTexts(
  entries: ReadonlyMap<string, EntryText>,
  source: Source,
  services: Needs,
): Promise<Undo> {
  return changeEntries([...entries.keys()], source, (text) => editsForTexts(text, source, entries), services);
}
