import * as vscode from 'vscode';
import type { Filling } from '../../../core/calls/altered';
import type { CatalogTool } from '../../../core/catalog/tool';
import type { JsonObject } from '../../../core/json';
import { holdsRounded } from '../../../core/numbers/long-numbers';
import { fieldsOf } from '../../../core/schema/fields';
import type { Patchbay } from '../../../core/service/core';
import type { Workbench } from '../../services';
import { withCancel } from '../../ui/cancellation';
import { registerCommands } from '../../ui/commands/register';
import { tell } from '../../ui/notifications';
import { askFields } from '../../ui/pickers/field-prompts';
import { pickTool } from '../../ui/pickers/pick-tool';
import { plain } from '../../ui/plain';
import { callByHand, lastArguments } from './call-by-hand';
import type { ToolPanels } from './tool-panel';

/** More questions in a row than this are easier to answer in a form. */
const maxQuickFields = 4;
const run = '$(play) Run';
const openForm = '$(open-preview) Open in the Tool Panel';

/**
 * Runs a call under a notification with progress and Cancel, then shows how it ended in the tool's panel.
 * A user who has turned to a file meanwhile is only told, since the panel would take their keys.
 */
export async function runAndShow(
  tool: CatalogTool,
  args: JsonObject,
  bay: Patchbay,
  panels: ToolPanels,
): Promise<void> {
  const user = { isEditing: false };
  const listener = vscode.window.onDidChangeTextEditorSelection(({ kind }) => {
    const { Keyboard, Mouse } = vscode.TextEditorSelectionChangeKind;
    user.isEditing ||= kind === Keyboard || kind === Mouse;
  });
  const ending = await withCancel(`Running ${tool.name}`, (signal, notification) => {
    let shown = 0;
    return callByHand(bay, tool, args, {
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
  }).finally(() => void listener.dispose());
  if (ending.type === 'failed' && ending.kind === 'cancelled') return;
  const show = (): void => panels.show(tool, { arguments: args }, ending);
  const hasFailed = ending.type === 'failed' || ending.result.isError === true;
  if (user.isEditing) tell(`${tool.name} has ${hasFailed ? 'failed' : 'finished'}.`, { 'Show Result': show });
  else show();
}

/** Those that the history neither masked nor cut, and that a box of one line can hold. */
function wholeArguments(last: Required<Filling> | undefined): JsonObject {
  const isWhole = ([name, value]: [string, unknown]): boolean =>
    !last?.altered.some(({ path }) => path[0] === name) &&
    !(typeof value === 'string' && /[\r\n]/.test(value));
  return Object.fromEntries(Object.entries(last?.arguments ?? {}).filter(isWhole));
}

async function runByHand(tool: CatalogTool, bay: Patchbay, panels: ToolPanels): Promise<void> {
  const fields = fieldsOf(tool.inputSchema);
  // The form leaves out a default or a choice that was rounded when the schema was read.
  const offersRounded = fields?.some(({ schema, options }) => holdsRounded([schema.default, options]));
  if (!fields || offersRounded || fields.filter(({ required }) => required).length > maxQuickFields) {
    panels.show(tool);
    return;
  }
  const earlier = wholeArguments(lastArguments(bay, tool.fullName));
  const { action, values } = await askFields({ title: tool.name, fields, earlier, actions: [run, openForm] });
  if (action === run) await runAndShow(tool, values, bay, panels);
  else panels.show(tool, { arguments: values });
}

export function registerRunTool({ bay }: Workbench, panels: ToolPanels): vscode.Disposable {
  const openTool = async (target: unknown): Promise<void> => {
    const found =
      typeof target === 'string'
        ? bay.servers.findTool(target)
        : await pickTool(target, 'Open Tool', bay, { withDenied: true, takesUnseen: true });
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
