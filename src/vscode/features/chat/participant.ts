import * as vscode from 'vscode';
import { registerIfOffered } from '../../adapters/optional-api';
import type { Services } from '../../services';

type Needs = Pick<
  Services,
  | 'config'
  | 'context'
  | 'host'
  | 'mask'
  | 'modelTools'
  | 'permissions'
  | 'resources'
  | 'servers'
  | 'tokens'
  | 'toolbox'
>;

export function registerChat(services: Needs): vscode.Disposable {
  return registerIfOffered('the chat participant @mcp', () => createParticipant(services));
}

function createParticipant(services: Needs): vscode.Disposable {
  const { context, tokens } = services;
  const participant = vscode.chat.createChatParticipant(
    'patchbay.mcp',
    async (request, context, stream, token) => {
      const { answer } = await import('./answer');
      return answer({ request, context, stream, token, tokens }, services, await services.modelTools());
    },
  );
  participant.iconPath = vscode.Uri.joinPath(context.extensionUri, 'media', 'icon.png');
  return participant;
}
