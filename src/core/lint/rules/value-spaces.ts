import type { StringNode } from '../../config/jsonc/nodes';
import { replace } from '../../config/jsonc/text';
import { editFix } from '../problem';
import type { LintedServer } from '../server';

export function checkSpaces(server: LintedServer): void {
  const { entry } = server;
  for (const value of server.values) {
    // A command line is reported as a whole, and loses its spaces when it is split.
    if (value.field === 'command' && entry?.type === 'stdio' && entry.command !== value.text) continue;
    if (reportSpaces(server, value.node)) value.explained = true;
    if (value.key && value.field === 'env') reportSpaces(server, value.key);
  }
}

function reportSpaces(server: LintedServer, node: StringNode): boolean {
  const trimmed = node.value.trim();
  if (trimmed.length === node.value.length || trimmed === '') return false;
  server.report({
    code: 'value.spaces',
    severity: 'warning',
    message: 'This starts or ends with white space, which is passed on as it is. Remove it.',
    at: node,
    fixes: () => [editFix('Remove the white space', [replace(node, JSON.stringify(trimmed))])],
  });
  return true;
}
