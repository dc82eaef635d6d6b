// `patchbay.sandbox` and `patchbay.roots`, from every level of the settings that concerns one server.
import { isAbsolute } from 'node:path';
import type { Config } from '../config/assemble';
import type { Definition } from '../config/entries/definition';
import { isSamePath } from '../config/sources/file-paths';
import { projectOf } from '../config/sources/project';
import { serves } from '../config/sources/source';
import { isObject, type JsonObject } from '../json';
import { followLinks } from '../storage/location';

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
  return isSamePath(checkoutOf(folder, home), checkoutOf(source.folder, home));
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
    return Object.entries(byServer).flatMap(([key, value]) =>
      key === owner.name || isKeyForProject(key, owner, home)
        ? { value, shared, isForProject: key !== owner.name }
        : [],
    );
  });
}

/** Where some are for this project, those that go by the name alone do not count. */
export function mostSpecific<T extends Pick<ServerSetting, 'isForProject'>>(settings: readonly T[]): T[] {
  const forProject = settings.filter(({ isForProject }) => isForProject);
  return forProject.length > 0 ? forProject : [...settings];
}
