import { spanOf } from '../../config/entries/parse';
import type { LintedServer } from '../server';

export function checkTransport(server: LintedServer): void {
  if (server.entry?.type !== 'ws') return;
  server.report({
    code: 'type.unsupported',
    severity: 'information',
    message:
      'Patchbay lists WebSocket servers but does not connect to them, and Copilot skips them. Use the HTTP address if the server has one.',
    at: spanOf(server.parsed, ['type']),
  });
}
