import type * as vscode from 'vscode';
import { fillingOf } from '../../../core/calls/altered';
import { callerLabels } from '../../../core/calls/call';
import type { PastCall } from '../../../core/calls/history';
import type { CatalogTool } from '../../../core/catalog/tool';
import type { JsonObject } from '../../../core/json';
import { withTaggedNumbers } from '../../../core/numbers/results';
import { untagNumbersIn } from '../../../core/numbers/tagged';
import type { Workbench } from '../../services';
import { registerCommands } from '../../ui/commands/register';
import { CallNode } from '../../ui/commands/targets';
import { tell } from '../../ui/notifications';
import { saveCall } from '../saved-calls/save-call';
import { runAndShow } from '../tool-panel/run-tool';
import type { ToolPanels } from '../tool-panel/tool-panel';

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
    response: withTaggedNumbers(response),
  };
  const text = untagNumbersIn(JSON.stringify(record, null, 2));
  return documents.show(id, `${call.tool ?? name} call.json`, `${text}\n`);
}

/** The commands of the History view. */
export function registerCallCommands(workbench: Workbench, panels: ToolPanels): vscode.Disposable {
  const { bay } = workbench;
  const reusing =
    (work: (tool: CatalogTool, args: JsonObject, call: PastCall) => Promise<void>, hint?: string) =>
    async (target: unknown) => {
      if (!(target instanceof CallNode)) return;
      const { call } = target;
      const tool = bay.servers.findTool(call.name)?.tool;
      if (!tool) throw new Error(`No server offers ${call.name} now.`);
      const filling = fillingOf(call);
      if (call.isExact) return work(tool, filling.arguments, call);
      panels.show(tool, filling);
      if (hint) tell(hint);
    };
  return registerCommands({
    openCall: (target) => target instanceof CallNode && openCall(target.call, workbench),
    repeatCall: reusing((tool, args) => runAndShow(tool, args, bay, panels)),
    saveCall: reusing(
      (tool, args, { outcome }) =>
        saveCall(tool, args, workbench, outcome === 'tool-error' ? 'failure' : 'success'),
      'The history did not keep all of this call. Fill in the marked values, then press Save Call.',
    ),
    clearHistory: () => bay.history.clear(),
  });
}
