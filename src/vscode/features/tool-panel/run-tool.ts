import { fieldsOf, holdsRounded, type CatalogTool, type Prefill, type JsonObject } from '../../../core';
import type { Services } from '../../services';
import { askFields } from '../../ui/pickers/field-prompts';
import { lastArguments } from './call-by-hand';

type Needs = Pick<Services, 'history' | 'toolPanels' | 'toolbox'>;

/** More questions in a row than this are easier to answer in a form. */
const maxQuickFields = 4;
const run = '$(play) Run';
const openForm = '$(open-preview) Open in the Tool Panel';

/** Those that the history neither masked nor cut, and that a box of one line can hold. */
function wholeArguments(last: Required<Prefill> | undefined): JsonObject {
  const isWhole = ([name, value]: [string, unknown]): boolean =>
    !last?.altered.some(({ path }) => path[0] === name) &&
    !(typeof value === 'string' && /[\r\n]/.test(value));
  return Object.fromEntries(Object.entries(last?.arguments ?? {}).filter(isWhole));
}

export async function runByHand(tool: CatalogTool, services: Needs): Promise<void> {
  const { toolPanels } = services;
  const fields = fieldsOf(tool.inputSchema);
  // The form leaves out a default or a choice that was rounded when the schema was read.
  const offersRounded = fields?.some(({ schema, options }) => holdsRounded([schema.default, options]));
  if (!fields || offersRounded || fields.filter(({ required }) => required).length > maxQuickFields) {
    toolPanels.show(tool);
    return;
  }
  const earlier = wholeArguments(lastArguments(services, tool.fullName));
  const { action, values } = await askFields({ title: tool.name, fields, earlier, actions: [run, openForm] });
  if (action === run) await toolPanels.runAndShow(tool, values);
  else toolPanels.show(tool, { arguments: values });
}
