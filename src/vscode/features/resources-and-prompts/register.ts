import type * as vscode from 'vscode';
import type { Services } from '../../services';
import { registerCommands } from '../../ui/commands/register';

type Needs = Pick<Services, 'documents' | 'permissions' | 'resources' | 'servers'>;

// Each command loads its code when it is first run, so that activation does not have to read it.

export function registerResourcesAndPrompts(services: Needs): vscode.Disposable {
  return registerCommands({
    openResource: async (target) => (await import('./resources')).openResource(target, services),
    attachResource: async (target) => (await import('./resources')).attachResource(target, services),
    previewPrompt: async (target) => (await import('./prompts')).previewPrompt(target, services),
    sendPrompt: async (target) => (await import('./prompts')).sendPrompt(target, services),
  });
}

export function resourceViewer(services: Needs): Services['showResource'] {
  return async (server, uri) => (await import('./resources')).showResource(server, uri, services);
}
