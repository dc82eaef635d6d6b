import * as vscode from 'vscode';
import type { Services } from '../../services';
import { registerCompletion } from './completion';
import { registerDiagnostics } from './diagnostics';
import { registerHovers } from './hovers';
import { registerLenses } from './lenses';

type Needs = Pick<
  Services,
  | 'approvals'
  | 'config'
  | 'context'
  | 'files'
  | 'host'
  | 'moveAllServers'
  | 'onChange'
  | 'permissions'
  | 'servers'
  | 'values'
>;

export function registerConfigEditor(services: Needs): vscode.Disposable {
  return vscode.Disposable.from(
    registerDiagnostics(services),
    registerLenses(services),
    registerHovers(services),
    registerCompletion(services),
  );
}
