import * as vscode from 'vscode';
import type { Services } from '../../services';
import { registerServerCommands } from './commands';
import { registerServerTree } from './tree';

type Needs = Pick<
  Services,
  | 'agentCopies'
  | 'config'
  | 'context'
  | 'documents'
  | 'files'
  | 'host'
  | 'onChange'
  | 'permissions'
  | 'servers'
  | 'waiting'
>;

/** Ending what a killed window left behind can start a program, which activation itself must not. */
const orphanDelayMilliseconds = 3000;

export function registerServers(services: Needs): vscode.Disposable {
  const timer = setTimeout(() => void services.servers.endOrphans(), orphanDelayMilliseconds);
  return vscode.Disposable.from(
    registerServerTree(services),
    registerServerCommands(services),
    new vscode.Disposable(() => clearTimeout(timer)),
  );
}
