import * as vscode from 'vscode';
import { reviewServer, type CallOrigin, type ServerSnapshot } from '../../../core';
import type { Services } from '../../services';

export async function checkServer(
  { key }: ServerSnapshot,
  origin: CallOrigin,
  { servers, documents }: Pick<Services, 'servers' | 'documents'>,
): Promise<void> {
  await servers.listTools(key, origin);
  const server = servers.get(key);
  const report = documents.put(['check', server.id], `Check of ${server.id}.md`, reviewServer(server));
  await vscode.commands.executeCommand('markdown.showPreview', report);
}
