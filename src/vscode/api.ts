import * as vscode from 'vscode';
import type { PatchbayApi, ServerInfo, ToolInfo } from '../../types/api';
import { troubleOf, type CatalogTool, type Patchbay, type ServerSnapshot } from '../core';
import { signalOf } from './ui/cancellation';

type Needs = Pick<Patchbay, 'onChange' | 'servers' | 'toolbox'>;

/** A copy, since calls are checked against the original's schema. */
function toolInfo({ server, name, fullName, description, inputSchema, annotations }: CatalogTool): ToolInfo {
  return structuredClone({ server, name, fullName, description, inputSchema, annotations });
}

function serverInfo(server: ServerSnapshot): ServerInfo {
  const { name, id, status, tools } = server;
  const error = status === 'error' || status === 'needs-auth' ? troubleOf(server) : undefined;
  return { name, id, status, ...(error !== undefined && { error }), tools: tools.map(toolInfo) };
}

function statusEvent({ onChange }: Needs): vscode.Event<ServerInfo> {
  const changed = new vscode.EventEmitter<ServerInfo>();
  const told = new Map<string, unknown[]>();
  onChange(['server'], ({ server, isRemoved }) => {
    const state = isRemoved ? [] : [server.id, server.status, troubleOf(server), server.tools];
    const before = told.get(server.key);
    if (before?.length === state.length && state.every((part, index) => part === before[index])) return;
    told.set(server.key, state);
    const info = serverInfo(server);
    changed.fire(isRemoved ? { ...info, status: 'disconnected', removed: true } : info);
  });
  return changed.event;
}

export function createApi(patchbay: Needs): PatchbayApi {
  const { servers, toolbox } = patchbay;
  const origin = { caller: 'api' } as const;
  return {
    getStatus: () => servers.all.map(serverInfo),
    onDidChangeStatus: statusEvent(patchbay),
    reconnect: (server) => servers.start(server, origin),
    toggle: (server, enabled) => servers.setEnabled(server, enabled, origin),
    callTool: (name, args, token) =>
      toolbox.call({ name, arguments: args, caller: 'api', signal: token && signalOf(token) }),
    searchTools: async (query, limit = 5) => (await toolbox.search(query, limit, origin)).map(toolInfo),
    registerServer: (definition) => vscode.Disposable.from(servers.register(definition)),
  };
}
