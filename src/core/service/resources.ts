import type {
  CompleteRequestParams,
  GetPromptResult,
  ReadResourceResult,
} from '@modelcontextprotocol/client';
import type { CallOrigin } from '../calls/call';
import type { Catalog } from '../catalog/catalog';
import type { Completion } from '../connection/session';
import type { Disposable } from '../events';
import type { Core } from './core';

/** A server's resources, prompts and instructions, under the rules on that whole server. */
export interface ResourceService {
  /** Instructions reach a model unasked, so a server that is under an ask rule gives none. */
  instructionsOf(id: string): string | undefined;
  list(id: string, origin: CallOrigin): Promise<Pick<Catalog, 'resources' | 'templates'>>;
  read(id: string, uri: string, origin: CallOrigin): Promise<ReadResourceResult>;
  getPrompt(
    id: string,
    name: string,
    args: Record<string, string>,
    origin: CallOrigin,
  ): Promise<GetPromptResult>;
  /** Gives none where the rules would ask. */
  complete(id: string, request: CompleteRequestParams, origin: CallOrigin): Promise<Completion>;
  /** Reports that the resource may have changed: when its server says so, and after a restart. It starts no server. */
  watch(id: string, uri: string, onUpdate: () => void): Disposable;
  /** The same for a caller who has not read it: it passes the rules as a read does, and starts the server. */
  subscribe(id: string, uri: string, onUpdate: () => void, origin: CallOrigin): Promise<Disposable>;
  /** Reads a watched resource again. Gives nothing where that would take a question or a start. */
  reread(id: string, uri: string): Promise<ReadResourceResult | undefined>;
}

export function resourceService({ reader, servers }: Pick<Core, 'reader' | 'servers'>): ResourceService {
  return {
    instructionsOf: (id) => reader.instructionsOf(servers.get(id)),
    list: async (id, origin) => reader.list(servers.get(id), origin),
    read: async (id, uri, origin) => reader.readResource(servers.get(id), uri, origin),
    getPrompt: async (id, name, args, origin) => reader.getPrompt(servers.get(id), name, args, origin),
    complete: async (id, request, { signal }) => reader.complete(servers.get(id), request, signal),
    watch: (id, uri, onUpdate) => reader.watchResource(servers.get(id), uri, onUpdate),
    subscribe: async (id, uri, onUpdate, origin) => reader.subscribe(servers.get(id), uri, onUpdate, origin),
    async reread(id, uri) {
      const server = servers.find(id);
      return server && reader.rereadResource(server, uri);
    },
  };
}
