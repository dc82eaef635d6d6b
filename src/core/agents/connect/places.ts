// Adding to another program's files, in a way that leaves nothing behind.
import { existsSync } from 'node:fs';
import { readdir, rm, rmdir } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import { dropIfEmpty } from '../../config/entries/edits';
import { editOnDisk, readText, type Edit } from '../../config/jsonc/edit-on-disk';
import { grantsIn } from '../../config/sources/claude-files';
import { isInside } from '../../config/sources/file-paths';
import { ownIgnoreFile } from '../../config/sources/keep-from-git';
import { messageOf } from '../../errors';
import { valueAt } from '../../json';
import { readAgentSettings } from '../guard/hook-files';
import type { Place, Records } from './records';

/** Throws for a file that cannot be read. */
export async function valueIn({ path, pointer }: Place): Promise<unknown> {
  const data = await readAgentSettings(path).catch((error: unknown) => {
    throw new Error(`${path} cannot be read, and was not changed. ${messageOf(error)}`);
  });
  return valueAt(data, pointer);
}

export async function edit(path: string, change: Edit): Promise<void> {
  await editOnDisk(path, change).catch((error: unknown) => {
    throw new Error(`${path} was not changed. ${messageOf(error)}`);
  });
}

/** What is missing on the way to a place, and the place itself. A file or a folder has an empty pointer. */
export async function missingOnTheWay({ path, pointer }: Place): Promise<Place[]> {
  const missing: Place[] = [];
  for (let at = path; !existsSync(at); at = dirname(at)) missing.push({ path: at, pointer: [] });
  const data = await valueIn({ path, pointer: [] });
  for (let length = 1; length <= pointer.length; length++) {
    const start = pointer.slice(0, length);
    if (valueAt(data, start) === undefined) missing.push({ path, pointer: start });
  }
  return missing;
}

/** Says whether it is gone. */
async function removeIfEmpty(place: Place, switches: readonly Place[]): Promise<boolean> {
  const { path, pointer } = place;
  if (!existsSync(path)) return true;
  if (pointer.length > 0) {
    if ((await valueIn(place)) !== undefined) await edit(path, (text) => dropIfEmpty(text, pointer));
    return (await valueIn(place)) === undefined;
  }
  if (basename(path) === ownIgnoreFile.name) {
    // Allow rules that the user has put there since count as their own only while git ignores the file.
    const settings = await readAgentSettings(join(dirname(path), 'settings.local.json'));
    const isInUse = grantsIn(settings) ?? switches.find((each) => dirname(each.path) === dirname(path));
    if (isInUse === undefined && (await readText(path)) === ownIgnoreFile.text) await rm(path);
  } else if (path.endsWith('.json')) {
    if (/^\s*(?:\{\s*\}\s*)?$/.test(await readText(path))) await rm(path);
  } else if ((await readdir(path)).length === 0) await rmdir(path);
  return !existsSync(path);
}

/** Removes those that hold nothing, from the inside out, and gives the rest. */
export async function removeEmpty({ made, connections }: Records): Promise<Place[]> {
  const switches = connections.flatMap((connection) => connection.switches);
  const isIgnoreFile = ({ path }: Place): number => Number(basename(path) === ownIgnoreFile.name);
  const inOrder = made.toSorted(
    (a, b) =>
      b.pointer.length - a.pointer.length ||
      dirname(b.path).length - dirname(a.path).length ||
      isIgnoreFile(a) - isIgnoreFile(b),
  );
  const left: Place[] = [];
  for (const place of inOrder) if (!(await removeIfEmpty(place, switches))) left.push(place);
  return left;
}

/** The place that it has in a project that was moved. */
export function movedTo<T extends Place>(place: T, from: string, to: string): T {
  return isInside(from, place.path) ? { ...place, path: join(to, relative(from, place.path)) } : place;
}
