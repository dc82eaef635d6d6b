import type { CallOrigin } from '../calls/call';
import { isVisibleTo } from '../catalog/apps';
import type { CatalogTool } from '../catalog/tool';
import type { Patchbay } from '../service/patchbay';
import { count, oneLine } from '../text';
import { knownServers, obstaclesOf, rosterLegend, rosterOf } from './roster';

type Needs = Pick<Patchbay, 'host' | 'permissions' | 'servers' | 'toolbox'>;

const overviewBudget = 4000;
const maxMissesExplained = 5;

/** A tool's original schema. It is sent as text, so it needs none of the rewriting that model APIs require. */
export function schemaText({ inputSchema }: CatalogTool): string {
  return JSON.stringify({ ...inputSchema, $schema: undefined });
}

/** The answer to an empty query. */
export function overviewOf(patchbay: Needs): string {
  const offered = patchbay.toolbox.offered.filter((tool) => isVisibleTo('model', tool));
  const offering = new Set(offered.map(({ serverId }) => serverId));
  const servers = knownServers(patchbay).filter(
    ({ id, block, failure }) => offering.has(id) || (!block && !failure),
  );
  const heading =
    servers.length > 0
      ? `${count(offered.length, 'tool')} on ${count(servers.length, 'server')}. ${rosterLegend} Get a tool's schema with the query "select:name".`
      : 'No MCP server is ready. The user can add or enable one in the MCP view.';
  return [heading, ...rosterOf(servers, offered, overviewBudget), ...obstacleLines(patchbay)].join('\n');
}

/** The answer to any other query. `misses` are the names after `select:` that stand for no tool. */
export async function findingsOf(
  patchbay: Needs,
  tools: CatalogTool[],
  misses: string[],
  origin: CallOrigin,
  callName: string,
): Promise<string> {
  const lines = tools.flatMap((tool) => [
    `## ${tool.fullName}`,
    ...(tool.description?.trim() ? [tool.description.trim()] : []),
    `Arguments: ${schemaText(tool)}`,
  ]);
  if (tools.length > 0) lines.unshift(`Run one with ${callName}, under its full name.`);
  for (const name of misses.slice(0, maxMissesExplained)) {
    const near = await patchbay.toolbox.suggest(name, origin);
    const step = near.length > 0 ? ` Did you mean ${near.join(', ')}?` : '';
    lines.push(`No tool "${oneLine(name, 200)}" is on offer.${step}`);
  }
  if (misses.length > maxMissesExplained)
    lines.push(`Nor are ${misses.length - maxMissesExplained} more of those names.`);
  if (tools.length === 0)
    lines.push('No tool matches. Try other words, or an empty query to list the servers and their tools.');
  return [...lines, ...obstacleLines(patchbay)].join('\n');
}

/**
 * A search nearly always finds something, so every answer also lists the unavailable servers, which may have the
 * right tool.
 */
export function obstacleLines(patchbay: Needs): string[] {
  const obstacles = obstaclesOf(patchbay);
  if (obstacles.length === 0) return [];
  const { advice } = patchbay.host;
  return ['', 'These servers need the user, in the MCP view:', ...obstacles, ...(advice ? [advice] : [])];
}
