import type * as vscode from 'vscode';
import { callerLabels } from '../core/calls/call';
import type { PastCall } from '../core/calls/history';
import type { CatalogTool } from '../core/catalog/tool';
import { isObject, type JsonObject } from '../core/json';
import { tell } from '../host/dialogs';
import type { Workbench } from '../host/workbench';
import { CallNode } from '../views/nodes';
import type { ToolPanels } from '../views/tool-panel';
import { registerCommands } from './register';
import { runAndShow } from './run-tool';
import { saveCall } from './save-call';

function openCall(call: PastCall, { documents }: Workbench): Promise<void> {
  const { id, name, caller, time, verdict, reason, outcome, milliseconds, response } = call;
  const record = {
    name,
    caller: callerLabels[caller],
    time: new Date(time).toISOString(),
    verdict,
    reason,
    outcome,
    milliseconds: Math.round(milliseconds),
    request: call.arguments,
    response,
  };
  return documents.show(id, `${call.tool ?? name} call.json`, `${JSON.stringify(record, null, 2)}\n`);
}

/** The commands of the History view. */
export function registerCallCommands(workbench: Workbench, panels: ToolPanels): vscode.Disposable {
  const { bay } = workbench;
  const reusing =
    (work: (tool: CatalogTool, args: JsonObject, call: PastCall) => Promise<void>) =>
    async (target: unknown) => {
      if (!(target instanceof CallNode)) return;
      const { call } = target;
      const tool = bay.servers.findTool(call.name)?.tool;
      if (!tool) throw new Error(`No server offers ${call.name} now.`);
      const args = isObject(call.arguments) ? call.arguments : {};
      if (call.isExact) return work(tool, args, call);
      panels.show(tool, args);
      tell('The history keeps no secrets and no very long values. Fill in what is masked or cut.');
    };
  return registerCommands({
    openCall: (target) => target instanceof CallNode && openCall(target.call, workbench),
    repeatCall: reusing((tool, args) => runAndShow(tool, args, bay, panels)),
    saveCall: reusing((tool, args, { outcome }) =>
      saveCall(tool, args, workbench, outcome === 'tool-error' ? 'failure' : 'success'),
    ),
    clearHistory: () => bay.history.clear(),
  });
}
