import type * as vscode from 'vscode';
import type { CatalogTool } from '../core/catalog/tool';
import type { JsonObject } from '../core/json';
import type { Patchbay } from '../core/patchbay';
import { fieldsOf } from '../core/schema/fields';
import { withCancel } from '../host/cancellation';
import { askFields } from '../host/field-prompts';
import { plain } from '../host/plain';
import type { Workbench } from '../host/workbench';
import { callByHand, lastArguments, type ToolPanels } from '../views/tool-panel';
import { pickTool } from './pick-tool';
import { registerCommands } from './register';

/** More questions in a row than this are easier to answer in a form. */
const maxQuickFields = 4;
const run = '$(play) Run';
const openForm = '$(open-preview) Open in the Tool Panel';

/** Runs a call under a notification with progress and Cancel, then shows how it ended in the tool's panel. */
export async function runAndShow(
  tool: CatalogTool,
  args: JsonObject,
  bay: Patchbay,
  panels: ToolPanels,
): Promise<void> {
  const ending = await withCancel(`Running ${tool.name}`, (signal, notification) => {
    let shown = 0;
    return callByHand(bay, tool.fullName, args, {
      signal,
      onProgress({ progress, total, message }) {
        const percent = total ? (100 * progress) / total : shown;
        notification.report({
          message: plain(message ?? (total ? `${progress} of ${total}` : '')),
          increment: percent - shown || undefined,
        });
        shown = percent;
      },
    });
  });
  if (ending.type !== 'failed' || ending.kind !== 'cancelled') panels.show(tool, args, ending);
}

async function runByHand(tool: CatalogTool, bay: Patchbay, panels: ToolPanels): Promise<void> {
  const fields = fieldsOf(tool.inputSchema);
  if (!fields || fields.filter(({ required }) => required).length > maxQuickFields) {
    panels.show(tool);
    return;
  }
  const earlier = lastArguments(bay, tool.fullName);
  const { action, values } = await askFields({ title: tool.name, fields, earlier, actions: [run, openForm] });
  if (action === run) await runAndShow(tool, values, bay, panels);
  else panels.show(tool, values);
}

export function registerRunTool({ bay }: Workbench, panels: ToolPanels): vscode.Disposable {
  const openTool = async (target: unknown): Promise<void> => {
    const found =
      typeof target === 'string'
        ? bay.servers.findTool(target)
        : await pickTool(target, 'Open Tool', bay, { withDenied: true });
    if (!found)
      throw new Error(`There is no tool "${String(target)}". Give a full name, as in mcp__server__tool.`);
    panels.show(found.tool);
  };
  return registerCommands({
    openTool,
    async runTool(target, args) {
      if (typeof target !== 'string')
        return runByHand((await pickTool(target, 'Run Tool', bay)).tool, bay, panels);
      // Code that names a tool has made no gesture, so its call is checked like a model's.
      return args === undefined
        ? openTool(target)
        : bay.gate.call({ name: target, arguments: args, caller: 'api' });
    },
  });
}
