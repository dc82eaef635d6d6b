import { fullName } from '../catalog/names';
import type { CatalogTool } from '../catalog/tool';
import { serves, type Source } from '../config/sources/source';
import type { ServerSnapshot } from '../servers/snapshot';
import type { Rule } from './rule';
import { ServerSpellings } from './rule-names';
import type { Exposure } from './rules';
import { compileWildcard } from './wildcard';

/** Whether a list of exposed tools is for this server, under any name that it has or could have had. */
export function exposureAppliesTo(
  { server: named, origin }: Exposure,
  server: Pick<ServerSnapshot, 'name' | 'prefix' | 'definition'>,
  spellings = new ServerSpellings(server),
): boolean {
  return serves(server.definition?.source, origin.folder) && spellings.all.includes(named);
}

/** A glob can match a tool's short name, its full name, or the full name built from the server's name in the setting. */
export function compileExposure({ server, globs }: Exposure): (tool: CatalogTool) => boolean {
  const tests = globs.map(compileWildcard);
  return (tool) => {
    const underKey = fullName(server, tool.fullName.slice(fullName(tool.prefix, '').length));
    return tests.some((fits) => fits(tool.name) || fits(tool.fullName) || fits(underKey));
  };
}

/** Any rule may restrict any server. A repository's allow rule reaches only that repository's servers. */
export function reaches({ list, origin }: Rule, source: Source | undefined): boolean {
  if (list !== 'allow') return true;
  if (!serves(source, origin.folder)) return false;
  return (
    !origin.shared ||
    (source?.shared === true && (origin.folder === undefined || source.folder !== undefined))
  );
}
