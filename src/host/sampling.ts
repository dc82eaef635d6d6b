import type { CreateMessageRequestParams, CreateMessageResult } from '@modelcontextprotocol/client';
import * as vscode from 'vscode';
import { tokenOf } from './cancellation';
import type { Dialogs } from './dialogs';

type Block = Exclude<CreateMessageRequestParams['messages'][number]['content'], unknown[]>;

const describe = (block: Block): string => (block.type === 'text' ? block.text : `[${block.type}]`);

function partOf(block: Block): vscode.LanguageModelTextPart | vscode.LanguageModelDataPart {
  if (block.type !== 'image') return new vscode.LanguageModelTextPart(describe(block));
  return vscode.LanguageModelDataPart.image(Buffer.from(block.data, 'base64'), block.mimeType);
}

/** Lets a server use one of the editor's models, after the user has seen what it sends. */
export async function sample(
  server: string,
  request: CreateMessageRequestParams,
  signal: AbortSignal,
  dialogs: Dialogs,
): Promise<CreateMessageResult> {
  const models = await vscode.lm.selectChatModels();
  const hints = request.modelPreferences?.hints?.flatMap(({ name }) => name?.toLowerCase() ?? []) ?? [];
  const preferred = hints.flatMap((hint) =>
    models.filter(({ id, name }) => `${id} ${name}`.toLowerCase().includes(hint)),
  );
  let model = preferred[0] ?? models[0];
  if (!model) throw new Error('The editor has no language model.');

  const turns = request.messages.map(({ role, content }) => ({ role, blocks: [content].flat() }));
  if (request.systemPrompt)
    turns.unshift({ role: 'user', blocks: [{ type: 'text', text: request.systemPrompt }] });
  const another = 'Use Another Model…';
  const answer = await dialogs.ask({
    title: `Let ${server} ask ${model.name}?`,
    detail: `It counts against your quota, and the answer goes to the server.\n\n${turns.map(({ role, blocks }) => `${role}: ${blocks.map(describe).join('\n')}`).join('\n\n')}`,
    choices: models.length > 1 ? ['Allow', another] : ['Allow'],
    refusal: 'Refuse',
  });
  if (answer === another) {
    const items = models.map((choice) => ({ label: choice.name, description: choice.vendor, choice }));
    model = (await vscode.window.showQuickPick(items, { title: 'Model to ask' }))?.choice;
  }
  if (answer === undefined || !model) throw new Error('The user refused the sampling request.');

  const { User, Assistant } = vscode.LanguageModelChatMessageRole;
  const messages = turns.map(
    ({ role, blocks }) =>
      new vscode.LanguageModelChatMessage(role === 'user' ? User : Assistant, blocks.map(partOf)),
  );
  const options = {
    justification: 'An MCP server asked for a completion.',
    modelOptions: { max_tokens: request.maxTokens },
  };
  const response = await model.sendRequest(messages, options, tokenOf(signal));
  let text = '';
  for await (const piece of response.text) text += piece;
  return { role: 'assistant', model: model.id, content: { type: 'text', text }, stopReason: 'endTurn' };
}
