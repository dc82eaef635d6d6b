import type { Tool } from '@modelcontextprotocol/server';
import { appUriOf, flatAppKey, hasApp } from '../catalog/apps';
import { gatewayNamesInSteps } from '../catalog/names';
import type { CatalogTool } from '../catalog/tool';
import type { Settings } from '../config/settings';
import { distinct, fingerprint, isObject } from '../json';
import { briefingOf, instructionsOf } from '../llm/briefing';
import { obstacleLines } from '../llm/findings';
import { offerOf, type ToolOffer } from '../llm/offer';
import { modelSchemaOf } from '../llm/schema';
import { gatewayToolNames } from '../llm/tool-names';
import type { Steps } from '../steps';
import { inTurns, runSteps } from '../turns';
import type { Needs } from './needs';
import { callTool, readTool, searchTool } from './own-tools';

/** What differs from one client to the next. */
export interface ListingOptions {
  toolSearch?: Settings['toolSearch'];
  /** Whether a result was cut, so that the model needs a tool to read on. */
  hasCut?: boolean;
  /** For a client that draws Apps: the tools that they may call. */
  appTools?: readonly CatalogTool[];
  /** The URI under which the client knows a tool's App. */
  uriOf?: (tool: CatalogTool, uri: string) => string;
}

export interface Listing {
  /** Rewrites the schemas, which takes long for thousands of tools. */
  tools(): Promise<Tool[]>;
  /** Differs when the list may. It means nothing to another process. */
  version: string;
}

let serialCount = 0;
const serials = new WeakMap<CatalogTool, number>();

function serialOf(tool: CatalogTool): number {
  const serial = serials.get(tool) ?? ++serialCount;
  serials.set(tool, serial);
  return serial;
}

/**
 * The definition omits the output schema, which would make a client refuse a result that was cut to the token
 * budget. It omits `execution` too, since the gateway waits for a task itself.
 */
function definitionOf(tool: CatalogTool): Omit<Tool, 'name' | '_meta'> {
  const { title, description, annotations } = tool;
  const inputSchema = { ...modelSchemaOf(tool.inputSchema), type: 'object' as const };
  return { title, description, inputSchema, annotations, icons: tool.definition.icons };
}

/** Denied and deferred tools are named too, so that a change of rules or settings renames nothing. */
export function namedTools(
  { servers }: Pick<Needs, 'servers'>,
  isTaken?: (name: string, tool: CatalogTool) => boolean,
): Steps<Map<string, CatalogTool>> {
  return gatewayNamesInSteps(
    servers.all.flatMap(({ tools }) => tools),
    isTaken,
  );
}

/** A client draws an App only for a tool that it lists, so those are never deferred. */
function gatewayOfferOf(patchbay: Needs, { toolSearch }: ListingOptions): ToolOffer {
  const { direct, deferred } = offerOf(patchbay, toolSearch);
  return {
    direct: [...direct, ...deferred.filter(hasApp)],
    deferred: deferred.filter((tool) => !hasApp(tool)),
  };
}

function withVisibility(meta: Tool['_meta'], only: 'model' | 'app'): Tool['_meta'] {
  return { ...meta, ui: { ...(isObject(meta?.ui) && meta.ui), visibility: [only] } };
}

function metaOf(tool: CatalogTool, { uriOf }: ListingOptions): Tool['_meta'] {
  const { _meta } = tool.definition;
  const own = appUriOf(tool);
  const resourceUri = own === undefined ? undefined : uriOf?.(tool, own);
  if (resourceUri === undefined || resourceUri === own) return _meta;
  return { ..._meta, ui: { ...(isObject(_meta?.ui) && _meta.ui), resourceUri }, [flatAppKey]: resourceUri };
}

export function listingOf(
  patchbay: Needs,
  named: Map<string, CatalogTool>,
  options: ListingOptions,
): Listing {
  const { appTools = [], hasCut } = options;
  const offer = gatewayOfferOf(patchbay, options);
  const direct = new Set(offer.direct);
  const own =
    offer.deferred.length > 0
      ? [searchTool(briefingOf(patchbay, gatewayToolNames, offer)), callTool, readTool]
      : hasCut
        ? [readTool]
        : [];
  // To a client all of these are one server's, and an App may call each that does not say otherwise.
  const forModels = (meta?: Tool['_meta']): Tool['_meta'] =>
    appTools.length > 0 ? withVisibility(meta, 'model') : meta;
  const isFree = (name: string): boolean =>
    !named.has(name) && !Object.values(gatewayToolNames).includes(name);
  const found = [
    ...[...named].flatMap(([name, tool]) =>
      direct.has(tool) ? { name, _meta: forModels(metaOf(tool, options)), tool } : [],
    ),
    ...distinct(appTools, ({ name }) => name)
      .filter(({ name }) => isFree(name))
      .map((tool) => ({ name: tool.name, _meta: withVisibility(undefined, 'app'), tool })),
  ];
  return {
    tools: async () => [
      ...own.map((tool) => ({ ...tool, _meta: forModels() })),
      ...(await inTurns(found, ({ name, _meta, tool }) => ({ name, ...definitionOf(tool), _meta }))),
    ],
    version: JSON.stringify([own, found.map(({ name, _meta, tool }) => [name, _meta, serialOf(tool)])]),
  };
}

/** What a client gets as the gateway's instructions, once in its session. */
export function gatewayInstructionsOf(patchbay: Needs, options: ListingOptions): string | undefined {
  const isSearching = gatewayOfferOf(patchbay, options).deferred.length > 0;
  const paragraphs = [
    isSearching &&
      `Most tools are not listed. Find them with ${gatewayToolNames.search}, whose description names them.`,
    ...instructionsOf(patchbay),
    obstacleLines(patchbay).join('\n').trim(),
  ];
  return paragraphs.filter(Boolean).join('\n\n') || undefined;
}

/** A hash of the gateway's tools and instructions. Windows that offer the same get the same hash. */
export async function listingVersion(patchbay: Needs): Promise<string> {
  const named = await runSteps(namedTools(patchbay));
  const instructions = instructionsOf(patchbay);
  const tools = await listingOf(patchbay, named, {}).tools();
  return fingerprint([await inTurns(tools, fingerprint), instructions]).slice(0, 12);
}
