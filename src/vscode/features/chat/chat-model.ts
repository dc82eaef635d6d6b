import * as vscode from 'vscode';
import {
  messageOf,
  stringsOf,
  valueAt,
  wellFormed,
  type ChatModel,
  type Message,
  type Part,
  type Piece,
  type ToolDefinition,
} from '../../../core';
import { toEditorPart } from '../../adapters/model-parts';

type EditorPiece = vscode.LanguageModelChatMessage['content'][number];

const { User, Assistant } = vscode.LanguageModelChatMessageRole;

function toEditorMessage({ role, pieces }: Message, takesImages: boolean): vscode.LanguageModelChatMessage {
  const convertPart = (part: Part): ReturnType<typeof toEditorPart> =>
    toEditorPart(
      part.type === 'text' || takesImages
        ? part
        : { type: 'text', text: '[An image, which this model cannot see.]' },
    );
  const convert = (piece: Piece): EditorPiece[] => {
    switch (piece.type) {
      case 'text':
        return [convertPart(piece)];
      case 'attachment':
        return piece.parts.map(convertPart);
      case 'call':
        return [new vscode.LanguageModelToolCallPart(piece.id, piece.name, wellFormed(piece.input))];
      case 'result':
        return [new vscode.LanguageModelToolResultPart(piece.id, piece.parts.map(convertPart))];
      case 'opaque':
        // The editor takes back every part that it streams, though its stable typings name only some.
        return [piece.original as EditorPiece];
    }
  };
  return new vscode.LanguageModelChatMessage(role === 'user' ? User : Assistant, pieces.flatMap(convert));
}

function toEditorTool({ name, description, inputSchema }: ToolDefinition): vscode.LanguageModelChatTool {
  return {
    name,
    description: description.toWellFormed(),
    inputSchema: inputSchema && wellFormed(inputSchema),
  };
}

function adviceOn(error: unknown, { name }: vscode.LanguageModelChat): string {
  const code = error instanceof vscode.LanguageModelError ? error.code : undefined;
  const cause = messageOf(error);
  if (code === 'NoPermissions')
    return `MCP Patchbay may not use ${name}. Allow it under Accounts, Manage Language Model Access.`;
  if (code === 'NotFound') return `${name} is no longer available. Pick another model.`;
  if (code === 'Blocked' || /quota|rate.?limit|\b429\b/i.test(cause))
    return `${name} is over its quota or rate limit: ${cause}\nTry again later, or pick another model.`;
  return `${name} failed: ${cause}`;
}

/** Throws when the model cannot serve `@mcp`. */
export function chatModelOf(
  model: vscode.LanguageModelChat | undefined,
  token: vscode.CancellationToken,
): ChatModel {
  if (!model)
    throw new Error(
      'No language model is available. Sign in to a provider, or add one under Manage Models in the model picker.',
    );
  // The stable typings leave capabilities out, so only a model that says no is taken at its word.
  const can = (ability: string): boolean => valueAt(model, ['capabilities', ability]) !== false;
  if (!can('supportsToolCalling'))
    throw new Error(`${model.name} cannot call tools. Pick a model that can, or use "Patchbay: Run Tool…".`);
  return {
    name: model.name,
    maxInputTokens: model.maxInputTokens,
    countTokens: async (text) => model.countTokens(text, token),
    async *send(messages, tools) {
      const converted = messages.map((message) => toEditorMessage(message, can('supportsImageToText')));
      try {
        const { stream } = await model.sendRequest(
          converted,
          { tools: tools.map(toEditorTool), justification: 'To answer what you ask of @mcp.' },
          token,
        );
        for await (const part of stream) {
          if (part instanceof vscode.LanguageModelTextPart) yield { type: 'text', text: part.value };
          else if (part instanceof vscode.LanguageModelToolCallPart)
            yield { type: 'call', id: part.callId, name: part.name, input: part.input };
          else yield { type: 'opaque', original: part, text: stringsOf(valueAt(part, ['value'])).join('') };
        }
      } catch (error) {
        throw new Error(adviceOn(error, model), { cause: error });
      }
    },
  };
}
