// What `connect` has written into agents' files, so that Patchbay can tell it from the user's own and take it back.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isSamePath } from '../../config/sources/file-paths';
import { projectOf } from '../../config/sources/project';
import type { Source } from '../../config/sources/source';
import { hasStrings, isArray, isObject, parseJson, stringsOf } from '../../json';
import { log } from '../../log';
import { canonical } from '../../storage/layout';

export const recordsVersion = 1;

/** A place in a file of JSON. */
export interface Place {
  path: string;
  pointer: string[];
}

/** A server's name in a list of servers that are off. */
export interface Switch extends Place {
  name: string;
}

export interface Connection {
  /** One that we do not know has only been given an entry to paste. */
  agent: string;
  /** The real path of the checkout's root. */
  project: string;
  entry?: Place;
  switches: Switch[];
}

export interface Records {
  connections: Connection[];
  /** The files, folders, lists and maps that were made to hold those. Each goes when it is empty again. */
  made: Place[];
  /** The agents that were guarded only because they were connected. */
  guarded: string[];
}

export function recordsFileIn(stateFolder: string): string {
  return join(stateFolder, 'agents', 'connections.json');
}

export function projectKeyOf(folder: string, home: string): string {
  return canonical(projectOf(folder, home).root);
}

export function isSamePlace(a: Place, b: Place): boolean {
  return (
    JSON.stringify(a.pointer) === JSON.stringify(b.pointer) &&
    isSamePath(canonical(a.path), canonical(b.path))
  );
}

const isPlace = (value: unknown): value is Place =>
  hasStrings(value, 'path') &&
  isArray(value.pointer) &&
  value.pointer.every((key) => typeof key === 'string');
const isSwitch = (value: unknown): value is Switch => isPlace(value) && hasStrings(value, 'name');
const isConnection = (value: unknown): value is Connection =>
  hasStrings(value, 'agent', 'project') &&
  (value.entry === undefined || isPlace(value.entry)) &&
  isArray(value.switches) &&
  value.switches.every(isSwitch);

/** Throws for a file that is damaged, or is a later release's. */
export function readRecords(stateFolder: string): Records {
  const path = recordsFileIn(stateFolder);
  if (!existsSync(path)) return { connections: [], made: [], guarded: [] };
  const data = parseJson(readFileSync(path, 'utf8'));
  const { version, connections, made, guarded } = isObject(data) ? data : {};
  if (typeof version === 'number' && version > recordsVersion)
    throw new Error(`${path} is from a later release of Patchbay. Update this one.`);
  if (!isArray(connections) || !connections.every(isConnection) || !isArray(made) || !made.every(isPlace))
    throw new Error(
      `${path} is damaged. Delete it, and take Patchbay's switches out of the agents' files by hand.`,
    );
  return { connections, made, guarded: stringsOf(guarded) };
}

/** With a file that cannot be read, no agent counts as connected and each switch as the user's. */
export function connectionsIn(stateFolder: string | undefined): Connection[] {
  try {
    return stateFolder === undefined ? [] : readRecords(stateFolder).connections;
  } catch (error) {
    log.warn('The connections of agents cannot be read', error);
    return [];
  }
}

/** Gives a check that is cheap enough for every call. */
export function isConnectedIn(
  stateFolder: string,
  agent: string,
  folder: string,
  home: string,
): () => boolean {
  const project = projectKeyOf(folder, home);
  let last: { stamp: string; isConnected: boolean } | undefined;
  return () => {
    const path = recordsFileIn(stateFolder);
    const stats = existsSync(path) ? statSync(path, { throwIfNoEntry: false }) : undefined;
    const stamp = stats ? `${stats.ino}:${stats.ctimeMs}` : '';
    if (last?.stamp !== stamp) {
      const isOurs = (each: Connection): boolean => each.agent === agent && each.project === project;
      last = { stamp, isConnected: connectionsIn(stateFolder).some(isOurs) };
    }
    return last.isConnected;
  };
}

/** Claude Code's settings without the switches that only keep it from running a second copy. */
export function withoutOwnSwitches<
  File extends { source: Source; rejected: string[]; switchedOff: string[] },
>(files: File[], stateFolder: string | undefined): File[] {
  if (files.every(({ rejected, switchedOff }) => rejected.length + switchedOff.length === 0)) return files;
  const switches = connectionsIn(stateFolder).flatMap((connection) => connection.switches);
  return files.map((file) => {
    const { path, pointer } = file.source;
    const users = (names: string[], key: string): string[] => {
      const list = { path, pointer: [...pointer.slice(0, -1), key] };
      return names.filter((name) => !switches.some((each) => each.name === name && isSamePlace(each, list)));
    };
    return {
      ...file,
      rejected: users(file.rejected, 'disabledMcpjsonServers'),
      switchedOff: users(file.switchedOff, 'disabledMcpServers'),
    };
  });
}
