import type { CreateMessageRequestParams, CreateMessageResult } from '@modelcontextprotocol/client';
import * as vscode from 'vscode';
import { repairSampled, textBlock, type QuestionContext } from '../../../core';
import { toEditorPart } from '../../adapters/model-parts';
import { languageModels } from '../../adapters/optional-api';
import { tokenOf } from '../../ui/cancellation';
import { showPick } from '../../ui/pickers/show-pick';
import type { Dialogs } from '../../ui/questions/dialogs';

type Block = Exclude<CreateMessageRequestParams['messages'][number]['content'], unknown[]>;

const describe = (block: Block): string => (block.type === 'text' ? block.text : `[${block.type}]`);
const preview = (block: Block): string =>
  block.type === 'image' ? '[An image, which is sent too and is not shown here]' : describe(block);

function partOf(block: Block): vscode.LanguageModelTextPart | vscode.LanguageModelDataPart {
  if (block.type !== 'image') return toEditorPart(textBlock(describe(block)));
  return toEditorPart({ type: 'data', data: Buffer.from(block.data, 'base64'), mimeType: block.mimeType });
}

/** Lets a server use one of the editor's models, after the user has seen the text that it sends. */
export async function sample(
  server: string,
  request: CreateMessageRequestParams,
  asking: QuestionContext,
  dialogs: Dialogs,
): Promise<CreateMessageResult> {
  const models = (await languageModels()?.selectChatModels?.()) ?? [];
  const hints = request.modelPreferences?.hints?.flatMap(({ name }) => name?.toLowerCase() ?? []) ?? [];
  const preferred = hints.flatMap((hint) =>
    models.filter(({ id, name }) => `${id} ${name}`.toLowerCase().includes(hint)),
  );
  const first = preferred[0] ?? models[0];
  if (!first) throw new Error('The editor has no language model.');

  const turns = request.messages.map(({ role, content }) => ({
    role,
    blocks: [content].flat().map((block): Block => repairSampled(block)),
  }));
  if (request.systemPrompt)
    turns.unshift({ role: 'user', blocks: [{ type: 'text', text: request.systemPrompt }] });
  const pickAnother = async (signal: AbortSignal): Promise<vscode.LanguageModelChat | undefined> => {
    const items = models.map((choice) => ({ label: choice.name, description: choice.vendor, choice }));
    return (await showPick(items, { title: 'Model to ask' }, tokenOf(signal)))?.choice;
  };
  const model = await dialogs.put(
    {
      title: `Let ${server} ask ${first.name}?`,
      detail: 'It counts against your quota, and the answer goes to the server.',
      quote: turns.map(({ role, blocks }) => `${role}: ${blocks.map(preview).join('\n')}`).join('\n\n'),
      choices: [
        { label: 'Allow', choose: () => first },
        ...(models.length > 1 ? [{ label: 'Use Another Model…', choose: pickAnother }] : []),
      ],
      refusal: { label: 'Refuse' },
    },
    asking,
  );
  if (!model) throw new Error('The user refused the sampling request.');

  const { User, Assistant } = vscode.LanguageModelChatMessageRole;
  const messages = turns.map(
    ({ role, blocks }) =>
      new vscode.LanguageModelChatMessage(role === 'user' ? User : Assistant, blocks.map(partOf)),
  );
  const options = {
    justification: 'An MCP server asked for a completion.',
    modelOptions: { max_tokens: request.maxTokens },
  };
  const response = await model.sendRequest(messages, options, tokenOf(asking.signal));
  let text = '';
  for await (const piece of response.text) text += piece;
  return { role: 'assistant', model: model.id, content: { type: 'text', text }, stopReason: 'endTurn' };
}
