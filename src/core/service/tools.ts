import type { CallToolResult } from '@modelcontextprotocol/client';
import type { Caller, CallOrigin, CallPrompt, CallRequest } from '../calls/call';
import type { CatalogTool } from '../catalog/tool';
import { abortable } from '../scheduling';
import type { ServerSnapshot } from '../servers/snapshot';
import type { Core } from './core';

export interface ToolService {
  /** The tools of every usable server, less the denied ones. It is the same array for as long as they are the same. */
  readonly offered: readonly CatalogTool[];
  /** Any tool that a server has listed, a denied one too. */
  find(fullName: string): { server: ServerSnapshot; tool: CatalogTool } | undefined;
  /** The offered tools that a full or short name stands for, less those that their server keeps from the caller. */
  named(name: string, caller?: Caller): CatalogTool[];
  /** What is offered once every usable server has listed its tools. It starts those that have not, as a search does. */
  listAll(origin: CallOrigin): Promise<readonly CatalogTool[]>;
  /** Best first. `select:a,b` fetches tools by name, however many. */
  search(query: string, limit: number, origin: CallOrigin): Promise<CatalogTool[]>;
  /** Full names that the caller may have meant. */
  suggest(name: string, origin: CallOrigin): Promise<string[]>;
  /** Passes the gate. Rejects with a `CallError`. */
  call(request: CallRequest): Promise<CallToolResult>;
  /** For a form that is about to refuse a value: has the server list its tools again, unless it just has. */
  verify(serverId: string, origin: CallOrigin): Promise<void>;
  /** What a call would be asked, with nothing asked or sent. */
  preview(request: CallRequest): Promise<CallPrompt>;
}

export function toolService({
  toolbox,
  servers,
  gate,
}: Pick<Core, 'toolbox' | 'servers' | 'gate'>): ToolService {
  const unlessCancelled = async <T>({ signal }: CallOrigin, work: () => Promise<T>): Promise<T> => {
    signal?.throwIfAborted();
    return abortable(work(), signal);
  };
  return {
    get offered() {
      return toolbox.offered;
    },
    find(fullName) {
      const found = servers.findTool(fullName);
      return found && { server: found.server.snapshot, tool: found.tool };
    },
    named: (name, caller) => toolbox.named(name, caller),
    listAll: (origin) => unlessCancelled(origin, () => toolbox.complete()),
    search: (query, limit, origin) =>
      unlessCancelled(origin, () => toolbox.search(query, limit, origin.caller)),
    suggest: (name, origin) => unlessCancelled(origin, () => toolbox.suggest(name, origin.caller)),
    call: (request) => gate.call(request),
    async verify(id, origin) {
      await gate.verifyCatalog(servers.get(id), origin);
    },
    preview: (request) => gate.preview(request),
  };
}
