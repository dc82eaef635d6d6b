export function estimateTokens(text: string): number {
  return Math.ceil(text.length / 4.4);
}

/** What it costs to offer a tool to a model. */
export function definitionTokens(tool: { name: string; description?: string; inputSchema: object }): number {
  const { name, description, inputSchema } = tool;
  return estimateTokens(JSON.stringify({ name, description, inputSchema }));
}
