// Resources keep their servers' URIs. Only where two servers have the same one does it get the server's name.
import type { ContentBlock } from '@modelcontextprotocol/server';
import { appUriOf } from '../catalog/apps';
import type { Catalog } from '../catalog/catalog';
import { gatewayName } from '../config/entries/names';
import { knownServers } from '../llm/roster';
import type { ServerSnapshot } from '../servers/snapshot';
import type { Needs } from './needs';

export interface Target {
  server: ServerSnapshot;
  /** As the server knows it. */
  uri: string;
}

const maxLinks = 10_000;
const qualified = new RegExp(`^(?:mcp|ui)://${gatewayName}/([\\w-]+)/(.+)$`, 's');
const listedUris = new WeakMap<Catalog, Set<string>>();

/** Those of its resources, its templates and its Apps. */
function urisOf({ catalog, tools }: ServerSnapshot): Set<string> {
  if (!catalog) return new Set();
  const uris =
    listedUris.get(catalog) ??
    new Set([
      ...catalog.resources.map(({ uri }) => uri),
      ...catalog.templates.map(({ uriTemplate }) => uriTemplate),
      ...tools.flatMap((tool) => appUriOf(tool) ?? []),
    ]);
  listedUris.set(catalog, uris);
  return uris;
}

/** Only the text before a template's first variable is compared. A pattern made from the rest could take long to match. */
function startOf(template: string): string {
  return template.split('{', 1)[0] ?? '';
}

/** The servers whose templates explain the most of a URI. */
function byTemplate(uri: string, servers: readonly ServerSnapshot[]): ServerSnapshot[] {
  const lengths = servers.map(({ catalog }) =>
    (catalog?.templates ?? [])
      .map(({ uriTemplate }) => startOf(uriTemplate))
      .reduce((most, start) => (uri.startsWith(start) ? Math.max(most, start.length) : most), -1),
  );
  const longest = Math.max(0, ...lengths);
  return servers.filter((_server, index) => lengths[index] === longest);
}

/** The URIs under which one client knows the servers' resources. */
export class Uris {
  /** The key of the server whose result named a URI that is on no list. The latest comes last. */
  private readonly links = new Map<string, string>();

  constructor(private readonly patchbay: Needs) {}

  /** Gives what the client is told for a server's URI or template. It is made once for a whole list. */
  outward(): (server: ServerSnapshot, uri: string) => string {
    const servers = knownServers(this.patchbay);
    return (server, uri) => {
      // A template's URIs are told apart by its start alone.
      const isTemplate = server.catalog?.templates.some(({ uriTemplate }) => uriTemplate === uri);
      const owners = isTemplate ? byTemplate(startOf(uri), servers) : this.ownersOf(uri, servers);
      if (!qualified.test(uri) && owners.every(({ key }) => key === server.key)) {
        if (owners.length === 0) this.remember(uri, server);
        return uri;
      }
      // A client draws an App only from a `ui:` URI.
      return `${uri.startsWith('ui:') ? 'ui' : 'mcp'}://${gatewayName}/${server.prefix}/${uri}`;
    };
  }

  /** The block with a URI that leads back to its server. */
  relink<Block extends ContentBlock>(server: ServerSnapshot, block: Block): Block {
    if (block.type === 'resource_link') return { ...block, uri: this.outward()(server, block.uri) };
    if (block.type !== 'resource') return block;
    return { ...block, resource: { ...block.resource, uri: this.outward()(server, block.resource.uri) } };
  }

  /** Each server that the client's URI could mean. No server is asked, since a URI can be private. */
  targetsOf(given: string): Target[] {
    const [, prefix, uri] = qualified.exec(given) ?? [];
    const servers = knownServers(this.patchbay);
    if (uri !== undefined)
      return servers.filter((server) => server.prefix === prefix).map((server) => ({ server, uri }));
    const owners = this.ownersOf(given, servers);
    const withResources = this.patchbay.servers.all.filter((server) => urisOf(server).size > 0);
    // A denied server is left for the rules to refuse, with their reason.
    const hidden = this.ownersOf(given, withResources);
    const found = [owners, hidden, withResources.length === 1 ? withResources : []].find(
      ({ length }) => length > 0,
    );
    return (found ?? []).map((server) => ({ server, uri: given }));
  }

  private ownersOf(uri: string, servers: readonly ServerSnapshot[]): ServerSnapshot[] {
    const listing = servers.filter((server) => urisOf(server).has(uri));
    if (listing.length > 0) return listing;
    const linked = this.links.get(uri);
    return linked === undefined ? byTemplate(uri, servers) : servers.filter(({ key }) => key === linked);
  }

  private remember(uri: string, { key }: ServerSnapshot): void {
    this.links.set(uri, key);
    for (const oldest of this.links.keys()) {
      if (this.links.size <= maxLinks) return;
      this.links.delete(oldest);
    }
  }
}
