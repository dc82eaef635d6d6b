import type { Tool } from '@modelcontextprotocol/server';
import { gatewayToolNames as names } from '../llm/tool-names';

const text = { type: 'string' };

/** Some agents never show a server's instructions to their model, so the briefing is a tool's description. */
export function searchTool(briefing: string): Tool {
  const query =
    'Keywords for one task, or "select:a,b" for tools by name. Empty lists the servers and their tools.';
  return {
    name: names.search,
    description: `Finds tools of the user's MCP servers and gives their names and input schemas.\n\n${briefing}`,
    inputSchema: {
      type: 'object',
      properties: {
        query: { ...text, description: query },
        limit: { type: 'integer', minimum: 1, description: 'Default 5.' },
      },
      required: ['query'],
    },
    annotations: { readOnlyHint: true },
  };
}

export const callTool: Tool = {
  name: names.call,
  description: `Runs a tool of the user's MCP servers. Get its name and input schema from ${names.search} first.`,
  inputSchema: {
    type: 'object',
    properties: {
      name: { ...text, description: 'The full name, mcp__<server>__<tool>.' },
      arguments: { type: 'object', description: "As the tool's input schema describes." },
    },
    required: ['name'],
  },
};

export const readTool: Tool = {
  name: names.read,
  description: "Reads a resource of an MCP server. Without a uri it lists that server's resources.",
  inputSchema: { type: 'object', properties: { server: text, uri: text }, required: ['server'] },
  annotations: { readOnlyHint: true },
};
