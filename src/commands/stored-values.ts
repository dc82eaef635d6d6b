import * as vscode from 'vscode';
import type { Server } from '../core/servers/server';
import { answered } from '../host/cancellation';
import { tell } from '../host/dialogs';
import { plain } from '../host/plain';
import { askValue } from '../host/value-prompts';
import type { Workbench } from '../host/workbench';
import { variablesOf } from './applies';
import { startServer } from './life-cycle';
import { definitionOf, registerOnServer } from './pick-server';
import { registerCommands } from './register';

async function setValue(server: Server, workbench: Workbench): Promise<void> {
  const { values } = workbench.bay;
  const definition = definitionOf(server);
  const items = variablesOf(server).map((variable) => ({
    label: plain(variable),
    description: values.find(definition, variable) && 'stored',
    variable,
  }));
  const [only, another] = items;
  const { variable } =
    only && !another
      ? only
      : await answered(vscode.window.showQuickPick(items, { placeHolder: 'Pick a variable' }));
  const value = await answered(askValue(server.id, variable));
  if (definition.entry) await values.store(definition, definition.entry, variable, value);
  if (server.connection.isWanted) await startServer(server, workbench);
}

async function clearValues({ bay: { values } }: Workbench): Promise<void> {
  const items = values.list().map((stored) => ({
    label: plain(stored.variable),
    description: plain(stored.server),
    detail: plain(`Given to ${stored.destination}`),
    stored,
  }));
  if (items.length === 0) {
    tell('No value is stored for this workspace.');
    return;
  }
  const options = {
    title: 'Stored Values',
    placeHolder: 'Tick the values to clear',
    canPickMany: true,
  } as const;
  for (const { stored } of await answered(vscode.window.showQuickPick(items, options)))
    await values.clear(stored);
}

export function registerStoredValues(workbench: Workbench): vscode.Disposable {
  return vscode.Disposable.from(
    registerOnServer(workbench, { setValue: (server) => setValue(server, workbench) }),
    registerCommands({ clearValues: () => clearValues(workbench) }),
  );
}
