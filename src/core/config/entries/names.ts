/** The label and server name of our gateway. An entry of this name would displace it in VS Code. */
export const gatewayName = 'patchbay';
/** What Patchbay calls itself to a server. */
export const clientName = 'mcp-patchbay';

/** A server's or tool's name as it stands in a full name, by Claude Code's rule. */
export function normaliseName(name: string): string {
  return name.replace(/[^A-Za-z0-9_-]/g, '_');
}

/** Why the name is not valid for a server, or undefined if it is valid. */
export function serverNameFault(name: string): string | undefined {
  if (name.trim() === '') return 'A server needs a name.';
  if (name.includes('__'))
    return `"${name}" holds "__", which separates the server from the tool in a tool's name.`;
  return undefined;
}
