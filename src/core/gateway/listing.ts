import type { Tool } from '@modelcontextprotocol/server';
import { gatewayNames } from '../catalog/names';
import type { CatalogTool } from '../catalog/tool';
import { fingerprint } from '../json';
import { briefingOf } from '../llm/briefing';
import { offerOf } from '../llm/offer';
import { modelSchemaOf } from '../llm/schema';
import type { Patchbay } from '../service/patchbay';

type Needs = Pick<Patchbay, 'config' | 'host' | 'permissions' | 'resources' | 'servers' | 'toolbox'>;

const definitions = new WeakMap<CatalogTool, { listed: Omit<Tool, 'name'>; version: string }>();

/**
 * The definition omits the output schema, which would make a client refuse a result that was cut to the token
 * budget.
 */
function definitionOf(tool: CatalogTool): { listed: Omit<Tool, 'name'>; version: string } {
  const known = definitions.get(tool);
  if (known) return known;
  const { title, description, annotations } = tool;
  const inputSchema = { ...modelSchemaOf(tool.inputSchema), type: 'object' as const };
  const listed = { title, description, inputSchema, annotations };
  const definition = { listed, version: fingerprint(listed) };
  definitions.set(tool, definition);
  return definition;
}

/** Denied and deferred tools are named too, so that a change of rules or settings renames nothing. */
export function namedTools(
  { servers }: Needs,
  isTaken?: (name: string, tool: CatalogTool) => boolean,
): Map<string, CatalogTool> {
  return gatewayNames(
    servers.all.flatMap(({ tools }) => tools),
    isTaken,
  );
}

/** The direct tools as the gateway lists them, with a hash of that list. */
export function listingOf(
  patchbay: Needs,
  named: Map<string, CatalogTool>,
): { tools: Tool[]; version: string } {
  const direct = new Set(offerOf(patchbay).direct);
  const found = [...named].flatMap(([name, tool]) =>
    direct.has(tool) ? { name, ...definitionOf(tool) } : [],
  );
  return {
    tools: found.map(({ name, listed }) => ({ name, ...listed })),
    version: fingerprint(found.map(({ name, version }) => [name, version])),
  };
}

/** A hash of the gateway's tools and instructions. Windows that offer the same get the same hash. */
export function listingVersion(patchbay: Needs): string {
  return fingerprint([listingOf(patchbay, namedTools(patchbay)).version, briefingOf(patchbay)]).slice(0, 12);
}
