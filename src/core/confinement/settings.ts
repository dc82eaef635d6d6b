// `patchbay.sandbox` and `patchbay.roots`, from every level of the settings that concerns one server.
import { isAbsolute } from 'node:path';
import type { Config } from '../config/assemble';
import type { Definition } from '../config/entries/definition';
import { isSamePath } from '../config/sources/file-paths';
import { projectOf } from '../config/sources/project';
import { serves } from '../config/sources/source';
import { isObject, type JsonObject } from '../json';
import { followLinks } from '../storage/location';
import { Disk, maxPathLength } from './disk';

export interface ServerSetting {
  /** As it was typed, so of any type. */
  value: unknown;
  shared: boolean;
  /** Whether its key names this project too. */
  isForProject: boolean;
}

type Owner = Pick<Definition, 'name' | 'source'>;

const checkoutOf = (folder: string, home: string): string => followLinks(projectOf(folder, home).main);

/** Any repository can give a server any name, so what a click stores for a project's server names the project. */
export function settingKeyOf({ name, source }: Owner, home: string): string {
  return source.folder === undefined ? name : `${name}@${checkoutOf(source.folder, home)}`;
}

function isKeyForProject(key: string, { name, source }: Owner, home: string): boolean {
  const folder = key.slice(name.length + 1);
  if (source.folder === undefined || !key.startsWith(`${name}@`) || !isAbsolute(folder)) return false;
  const own = checkoutOf(source.folder, home);
  if (isSamePath(folder, own)) return true;
  // A repository's settings can have such a key too, so it may name any place.
  if (folder.length > maxPathLength || new Disk([source.folder, home]).kindOf(folder) !== 'folder')
    return false;
  return isSamePath(checkoutOf(folder, home), own);
}

const keysWithProject = new WeakMap<JsonObject, string[]>();

/** Kept, since each server would otherwise list the keys of all. */
function keysWithProjectIn(byServer: JsonObject): string[] {
  const keys = keysWithProject.get(byServer) ?? Object.keys(byServer).filter((key) => key.includes('@'));
  keysWithProject.set(byServer, keys);
  return keys;
}

export function serverSettings(
  setting: 'sandbox' | 'roots',
  owner: Owner,
  { workspace, editorRules }: Config,
  home: string,
): ServerSetting[] {
  const levels: { values: JsonObject; shared: boolean; folder?: string }[] = [
    ...workspace.settings,
    ...editorRules.map(({ source, rules }) => ({ ...source, values: rules })),
  ];
  return levels.flatMap(({ values: { [setting]: byServer }, shared, folder }) => {
    if (!isObject(byServer) || !serves(owner.source, folder)) return [];
    const keys = keysWithProjectIn(byServer).filter(
      (key) => key.startsWith(owner.name) && isKeyForProject(key, owner, home),
    );
    return [...(Object.hasOwn(byServer, owner.name) ? [owner.name] : []), ...keys].map((key) => ({
      value: byServer[key],
      shared,
      isForProject: key !== owner.name,
    }));
  });
}

/** Where some are for this project, those that go by the name alone do not count. */
export function mostSpecific<T extends Pick<ServerSetting, 'isForProject'>>(settings: readonly T[]): T[] {
  const forProject = settings.filter(({ isForProject }) => isForProject);
  return forProject.length > 0 ? forProject : [...settings];
}
