import type { CallToolResult } from '@modelcontextprotocol/client';
import { partsOf } from '../../../src/core/llm/result-parts';
import { ModelTools } from '../../../src/core/llm/tools';
import type { HandlerTool } from '../../../src/core/servers/in-process';
import { open } from '../../support/core';
import { TestHost } from '../../support/host';

/** A host in which every call is allowed, and none of the machine's variables decide anything. */
export function permissiveHost(settings: object = {}) {
  const host = new TestHost();
  host.approveAll = true;
  host.userSettings = { permissionMode: 'bypassPermissions', ...settings };
  delete host.env.ENABLE_TOOL_SEARCH;
  delete host.env.MAX_MCP_OUTPUT_TOKENS;
  return host;
}

/** Opens the core with a scripted server for each script. */
export async function openWith(scripts: Record<string, object> = {}, host = permissiveHost()) {
  const { project } = host;
  const entries = Object.entries(scripts).map(([name, script]) => [name, project.scripted(name, script)]);
  if (entries.length > 0) project.servers(Object.fromEntries(entries));
  const bay = await open(host);
  return {
    host,
    bay,
    tools: new ModelTools(bay.service),
    async set(settings: object) {
      Object.assign(host.userSettings, settings);
      await bay.config.reload();
    },
    /** An in-process server. Unless a tool says otherwise, it answers with its server and name. */
    register(server: string, given: string[] | Record<string, Partial<HandlerTool>>) {
      const named = Array.isArray(given) ? given.map((name) => [name, {}] as const) : Object.entries(given);
      const tools = named.map(([name, tool]) => [name, { handler: () => `${server}/${name}`, ...tool }]);
      return bay.servers.register({ name: server, tools: Object.fromEntries(tools) });
    },
  };
}

export const numbered = (amount: number) => Array.from({ length: amount }, (_, index) => `tool_${index}`);

/** All that a model would read of a result. */
export function textOf(result: CallToolResult) {
  return partsOf(result)
    .map((part) => (part.type === 'text' ? part.text : `[${part.mimeType}]`))
    .join('\n');
}
