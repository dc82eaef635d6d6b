import * as vscode from 'vscode';
import { lazy } from '../../../core/lazy';
import type { Workbench } from '../../services';
import { registerParticipant } from '../chat/participant';
import { registerGateway } from './gateway';
import { registerTools } from './tools';

export function registerModels(workbench: Workbench): vscode.Disposable {
  const tools = lazy(async () => new (await import('../../../core/llm/tools')).ModelTools(workbench.bay));
  return vscode.Disposable.from(
    registerTools(tools),
    registerGateway(workbench, tools),
    registerParticipant(workbench, tools),
  );
}
