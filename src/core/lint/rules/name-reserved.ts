import { startsGateway } from '../../config/entries/gateway-entry';
import { gatewayName } from '../../config/entries/names';
import { renameFix } from '../rename';
import type { LintedServer } from '../server';

const claudeNames = new Set([
  'workspace',
  'claude-in-chrome',
  'computer-use',
  'Claude Preview',
  'Claude Browser',
]);

export function checkReservedName(server: LintedServer): void {
  const { name, file, parsed } = server;
  const isGateway = name.toLowerCase() === gatewayName && !startsGateway(parsed.entry);
  if (!isGateway && !(file.portable && claudeNames.has(name))) return;
  const effect = isGateway
    ? "is the name of Patchbay's gateway, which this server would displace in VS Code"
    : 'is reserved in Claude Code, which skips this server';
  server.report({
    code: 'name.reserved',
    severity: 'warning',
    message: `"${name}" ${effect}. Rename it.`,
    at: parsed.nameSpan,
    fixes: () => [renameFix(file.document, parsed, `${name}-server`)],
  });
}
