import { isVisibleTo } from '../catalog/apps';
import { tokensOf, type CatalogTool } from '../catalog/tool';
import type { Settings } from '../config/settings';
import { matchesWildcard } from '../permissions/wildcard';
import type { Patchbay } from '../service/patchbay';

type Needs = Pick<Patchbay, 'config' | 'host' | 'servers' | 'toolbox'>;

/** Direct tools go to the model with their schemas. It finds the deferred ones by searching. */
export interface ToolOffer {
  direct: CatalogTool[];
  deferred: CatalogTool[];
}

const maxDirectTools = 40;
const maxDirectTokens = 10_000;

/** A tool that is only for its server's App is in neither list. `chosen` is a client's own choice of the mode. */
export function offerOf(
  { toolbox, config, host, servers }: Needs,
  chosen?: Settings['toolSearch'],
): ToolOffer {
  const offered = toolbox.offered.filter((tool) => isVisibleTo('model', tool));
  const { toolSearch, pinnedTools } = config.current.settings;
  const mode = chosen ?? toolSearch ?? modeOf(host.env.ENABLE_TOOL_SEARCH);
  const isSmall = (): boolean => offered.length <= maxDirectTools && tokensOf(offered) <= maxDirectTokens;
  if (mode === 'off' || (mode === 'auto' && isSmall())) return { direct: offered, deferred: [] };

  const loaded = new Set(
    servers.all.filter(({ definition }) => definition?.entry?.alwaysLoad).map(({ id }) => id),
  );
  const offer: ToolOffer = { direct: [], deferred: [] };
  for (const tool of offered) {
    const isDirect =
      loaded.has(tool.serverId) ||
      tool.definition._meta?.['anthropic/alwaysLoad'] === true ||
      pinnedTools.some((glob) => isPinnedBy(glob, tool));
    (isDirect ? offer.direct : offer.deferred).push(tool);
  }
  return offer;
}

function modeOf(variable: string | undefined): NonNullable<Settings['toolSearch']> {
  const value = variable?.trim().toLowerCase();
  if (value === 'true' || value === '1') return 'on';
  return value === 'false' || value === '0' ? 'off' : 'auto';
}

/** As in a rule, `mcp__server` stands for all of that server's tools. */
function isPinnedBy(glob: string, { fullName, name, prefix }: CatalogTool): boolean {
  return glob === `mcp__${prefix}` || matchesWildcard(glob, fullName) || matchesWildcard(glob, name);
}
