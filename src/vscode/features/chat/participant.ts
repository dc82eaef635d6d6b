import * as vscode from 'vscode';
import type { ModelTools } from '../../../core/llm/tools';
import type { Workbench } from '../../services';

export function registerParticipant(
  { bay, context, tokens }: Workbench,
  tools: () => Promise<ModelTools>,
): vscode.Disposable {
  const participant = vscode.chat.createChatParticipant(
    'patchbay.mcp',
    async (request, context, stream, token) => {
      const { answer } = await import('./answer');
      return answer({ request, context, stream, token, tokens }, bay, await tools());
    },
  );
  participant.iconPath = vscode.Uri.joinPath(context.extensionUri, 'media', 'icon.png');
  return participant;
}
