import * as vscode from 'vscode';
import { lazy } from '../core/lazy';
import type { Workbench } from '../host/workbench';
import { registerGateway } from './gateway';
import { registerParticipant } from './participant';
import { registerTools } from './tools';

export function registerModels(workbench: Workbench): vscode.Disposable {
  const tools = lazy(async () => new (await import('../core/models/tools')).ModelTools(workbench.bay));
  return vscode.Disposable.from(
    registerTools(tools),
    registerGateway(workbench, tools),
    registerParticipant(workbench, tools),
  );
}
