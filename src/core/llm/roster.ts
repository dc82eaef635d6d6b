import { fullName } from '../catalog/names';
import { estimateTokens } from '../catalog/tokens';
import type { CatalogTool } from '../catalog/tool';
import type { ServerSnapshot } from '../servers/snapshot';
import type { Patchbay } from '../service/patchbay';
import { oneLine, shorten } from '../text';

type Needs = Pick<Patchbay, 'permissions' | 'servers'>;

const maxNameLength = 100;

/** The servers that a model may know of. */
export function knownServers({ servers, permissions }: Needs): ServerSnapshot[] {
  return servers.all.filter((server) => server.status !== 'disabled' && !permissions.deniesServer(server));
}

/** Those of them that may run. */
export function readyServers(patchbay: Needs): ServerSnapshot[] {
  return knownServers(patchbay).filter(({ block }) => !block);
}

/** A server's name for a model: the form that full names hold, which also keeps it a single word. */
export function serverLabelOf({ prefix }: ServerSnapshot): string {
  return shorten(prefix, maxNameLength);
}

/**
 * A line for each server, with as many tool names as fit in `budget` tokens. Names are added round-robin, so that
 * a large server cannot crowd out the others.
 */
export function rosterOf(
  servers: readonly ServerSnapshot[],
  tools: readonly CatalogTool[],
  budget: number,
): string[] {
  const rows = new Map<string, { server: ServerSnapshot; names: string[]; shown: number }>(
    servers.map((server) => [server.id, { server, names: [], shown: 0 }]),
  );
  for (const tool of tools) rows.get(tool.serverId)?.names.push(tool.fullName);

  let left = budget;
  for (let open = [...rows.values()]; open.length > 0;) {
    open = open.filter((row) => {
      const name = row.names[row.shown];
      const cost = name === undefined ? Infinity : estimateTokens(`, ${shortName(row.server, name)}`);
      if (cost > left) return false;
      left -= cost;
      row.shown++;
      return true;
    });
  }
  return [...rows.values()].map(({ server, names, shown }) => {
    const listed = names.slice(0, shown).map((name) => shortName(server, name));
    if (shown < names.length) listed.push(`+${names.length - shown}`);
    return listed.length > 0 ? `${serverLabelOf(server)}: ${listed.join(', ')}` : serverLabelOf(server);
  });
}

export const rosterLegend = "A tool's full name is mcp__<server>__<tool>, and +N counts tools not named.";

function shortName({ prefix }: ServerSnapshot, name: string): string {
  return shorten(name.slice(fullName(prefix, '').length), maxNameLength);
}

/** A line for each server that needs the user before it can be used. */
export function obstaclesOf(patchbay: Needs): string[] {
  return knownServers(patchbay).flatMap((server) => {
    const label = serverLabelOf(server);
    if (server.status === 'pending-approval') return `${label}: waiting for the user's approval.`;
    if (server.status === 'needs-auth') return `${label}: waiting for the user to sign in.`;
    // The reason is withheld: it can quote the entry, which may be unapproved text from a repository.
    if (server.block) return `${label}: its entry cannot be used.`;
    return server.failure ? `${label}: failed. ${oneLine(server.failure.message, 200)}` : [];
  });
}
