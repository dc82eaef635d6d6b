import * as vscode from 'vscode';
import type { PatchbayApi, ServerInfo, ToolInfo } from '../../types/api';
import type { CatalogTool } from '../core/catalog/tool';
import type { Server } from '../core/servers/server';
import { troubleOf } from '../core/servers/summary';
import type { Patchbay } from '../core/service/core';
import { signalOf } from './ui/cancellation';

/** A copy, since calls are checked against the original's schema. */
function toolInfo({ server, name, fullName, description, inputSchema, annotations }: CatalogTool): ToolInfo {
  return structuredClone({ server, name, fullName, description, inputSchema, annotations });
}

function serverInfo(server: Server): ServerInfo {
  const { name, id, status, tools } = server;
  const error = status === 'error' || status === 'needs-auth' ? troubleOf(server) : undefined;
  return { name, id, status, ...(error !== undefined && { error }), tools: tools.map(toolInfo) };
}

function statusEvent({ servers }: Patchbay): vscode.Event<ServerInfo> {
  const changed = new vscode.EventEmitter<ServerInfo>();
  const told = new WeakMap<Server, unknown[]>();
  servers.onDidChange((server) => {
    const isRemoved = !servers.has(server);
    const state = isRemoved ? [] : [server.id, server.status, troubleOf(server), server.tools];
    const before = told.get(server);
    if (before?.length === state.length && state.every((part, index) => part === before[index])) return;
    told.set(server, state);
    const info = serverInfo(server);
    changed.fire(isRemoved ? { ...info, status: 'disconnected', removed: true } : info);
  });
  return changed.event;
}

export function createApi(bay: Patchbay): PatchbayApi {
  const { config, servers, gate, toolbox } = bay;
  return {
    getStatus: () => servers.all.map(serverInfo),
    onDidChangeStatus: statusEvent(bay),
    async reconnect(server) {
      await config.settle();
      await servers.start(servers.get(server));
    },
    async toggle(server, enabled) {
      await config.settle();
      await servers.setEnabled(servers.get(server), enabled);
    },
    callTool: (name, args, token) =>
      gate.call({ name, arguments: args, caller: 'api', signal: token && signalOf(token) }),
    searchTools: async (query, limit = 5) => (await toolbox.search(query, limit)).map(toolInfo),
    registerServer: (definition) => vscode.Disposable.from(servers.register(definition)),
  };
}
