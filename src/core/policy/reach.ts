import type { CatalogTool } from '../catalog/tool';
import type { Source } from '../config/source';
import type { Server } from '../servers/server';
import type { Rule } from './rule';
import type { Exposure } from './rules';
import { matchesWildcard } from './wildcard';

/** A folder's list says nothing of another folder's server of the same name. */
export function isAbout(
  { server: named, origin }: Exposure,
  { name, id, prefix, definition }: Server,
): boolean {
  const folder = definition?.source.folder ?? origin.folder;
  return [name, id, prefix].includes(named) && (origin.folder ?? folder) === folder;
}

export function exposes({ globs }: Exposure, { name, fullName }: CatalogTool): boolean {
  return globs.some((glob) => matchesWildcard(glob, name) || matchesWildcard(glob, fullName));
}

/** Any rule may restrict any server. A repository's allow rule reaches only that repository's servers. */
export function reaches({ list, origin }: Rule, source: Source | undefined): boolean {
  if (list !== 'allow') return true;
  if (origin.shared)
    return source?.shared === true && (origin.folder === undefined || origin.folder === source.folder);
  return origin.folder === undefined || (source?.folder ?? origin.folder) === origin.folder;
}
