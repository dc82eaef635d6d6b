import * as vscode from 'vscode';
import { literalSecrets, toClaudeCommand, type ServerSnapshot } from '../../../core';
import { tell } from '../../ui/notifications';
import { definitionOf } from '../../ui/pickers/pick-server';

export async function copyClaudeCommand(server: ServerSnapshot): Promise<void> {
  const { name, entry, source, fault } = definitionOf(server);
  if (!entry) throw new Error(`Correct the entry of ${name} first. ${fault ?? ''}`);
  await vscode.env.clipboard.writeText(
    toClaudeCommand(name, entry, source.scope === 'explicit' ? 'local' : source.scope),
  );
  if (literalSecrets(entry).length > 0)
    tell('The command is copied. It holds a secret, so mind where you paste it.');
  else vscode.window.setStatusBarMessage('The command is copied.', 4000);
}
