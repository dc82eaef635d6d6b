import * as vscode from 'vscode';
import type { Patchbay, ServerSnapshot, StoredValue } from '../../../core';
import type { Services } from '../../services';
import { answered } from '../../ui/cancellation';
import { variablesOf } from '../../ui/commands/applicability';
import { registerCommands } from '../../ui/commands/register';
import { tell, tellError } from '../../ui/notifications';
import { definitionOf, registerOnServer } from '../../ui/pickers/pick-server';
import { showPick } from '../../ui/pickers/show-pick';
import { askAndStore } from '../../ui/pickers/value-prompts';
import { plain } from '../../ui/plain-text';
import { startServer } from '../../ui/start-server';

type Needs = Pick<Services, 'config' | 'permissions' | 'servers' | 'values'>;

async function setValue(server: ServerSnapshot, services: Needs): Promise<void> {
  const { values } = services;
  const definition = definitionOf(server);
  const items = variablesOf(server).map((variable) => ({
    label: plain(variable),
    description: values.find(definition, variable) && 'stored',
    variable,
  }));
  const [only, another] = items;
  const { variable } =
    only && !another ? only : await answered(showPick(items, { placeHolder: 'Pick a variable' }));
  const restart = (): unknown => services.servers.find(server.key)?.isInUse && startServer(server, services);
  if (definition.entry) await askAndStore(definition, definition.entry, variable, values, restart);
}

interface ValueItem extends vscode.QuickPickItem {
  stored: StoredValue;
}

function itemOf(stored: StoredValue, values: Patchbay['values']): ValueItem {
  const notes = [stored.isGlobal && 'all workspaces', !values.hasEntry(stored) && 'its entry is gone'];
  return {
    label: plain(stored.variable),
    description: plain([stored.server, ...notes].filter(Boolean).join(' · ')),
    detail: plain(`Given to ${stored.destination}`),
    buttons: [{ iconPath: new vscode.ThemeIcon('copy'), tooltip: 'Copy Value' }],
    stored,
  };
}

async function copyValue(stored: StoredValue, values: Patchbay['values']): Promise<void> {
  const value = await values.read(stored);
  if (value === undefined)
    throw new Error(`The editor's secret storage no longer has ${stored.variable}. Set it again.`);
  await vscode.env.clipboard.writeText(value);
  tell(`${stored.variable} of ${stored.server} is copied. Mind where you paste it.`);
}

/** Copying is a button of the item, because another extension can accept an item by a command, but cannot press that. */
function pickValuesToClear(values: Patchbay['values']): Promise<StoredValue[]> {
  const picker = vscode.window.createQuickPick<ValueItem>();
  picker.title = 'Stored Values';
  picker.placeholder = 'Tick the values to clear, or copy one with its button';
  picker.canSelectMany = true;
  picker.ignoreFocusOut = true;
  picker.matchOnDescription = true;
  picker.items = values.list().map((stored) => itemOf(stored, values));
  return new Promise<StoredValue[]>((resolve) => {
    picker.onDidTriggerItemButton(({ item }) => {
      copyValue(item.stored, values).catch(tellError);
      picker.hide();
    });
    picker.onDidAccept(() => resolve(picker.selectedItems.map(({ stored }) => stored)));
    picker.onDidHide(() => resolve([]));
    picker.show();
  }).finally(() => picker.dispose());
}

async function clearValues({ values }: Needs): Promise<void> {
  await values.settled();
  if (values.list().length === 0) {
    tell('No value is stored for this workspace.');
    return;
  }
  const picked = await pickValuesToClear(values);
  if (picked.length === 0) return;
  const undos = await Promise.all(picked.map((stored) => values.restorerOf(stored)));
  for (const stored of picked) await values.clear(stored);
  tell(`Cleared ${picked.map(({ variable }) => variable).join(', ')}.`, {
    Undo: () => Promise.all(undos.map((undo) => undo())),
  });
}

export function registerStoredValues(services: Needs): vscode.Disposable {
  return vscode.Disposable.from(
    registerOnServer(services, { setValue: (server) => setValue(server, services) }),
    registerCommands({ clearValues: () => clearValues(services) }),
  );
}
