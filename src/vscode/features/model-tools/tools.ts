import type { CallToolResult } from '@modelcontextprotocol/client';
import * as vscode from 'vscode';
import { activityOf, partsOf, toolNames, type JsonObject, type ModelTools } from '../../../core';
import { toEditorPart } from '../../adapters/model-parts';
import { signalOf } from '../../ui/cancellation';
import { literal } from '../../ui/plain-text';

/** None has `confirmationMessages`: one click on the editor's question would allow every tool behind it. */
function register(
  name: string,
  run: (input: JsonObject, signal: AbortSignal) => Promise<CallToolResult>,
): vscode.Disposable {
  return vscode.lm.registerTool<JsonObject>(name, {
    prepareInvocation({ input }) {
      const { doing, subject } = activityOf({ name, input });
      return { invocationMessage: new vscode.MarkdownString(`${doing} ${literal(subject)}`) };
    },
    async invoke({ input }, token) {
      try {
        return new vscode.LanguageModelToolResult(
          partsOf(await run(input, signalOf(token))).map(toEditorPart),
        );
      } catch (error) {
        throw token.isCancellationRequested ? new vscode.CancellationError() : error;
      }
    },
  });
}

export function registerTools(tools: () => Promise<ModelTools>): vscode.Disposable {
  return vscode.Disposable.from(
    register(
      toolNames.search,
      async (input, signal) => (await (await tools()).search(input, { caller: 'model', signal })).result,
    ),
    register(toolNames.call, async (input, signal) =>
      (await tools()).call(input.name, input.arguments, { caller: 'model', signal }),
    ),
    register(toolNames.read, async (input, signal) =>
      (await tools()).readResource(input, { caller: 'model', signal }),
    ),
  );
}
