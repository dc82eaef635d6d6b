import type { PromptMessage } from '@modelcontextprotocol/client';
import * as vscode from 'vscode';
import { plainBlocksOf } from '../../../core/llm/parts';
import type { Patchbay } from '../../../core/service/core';
import type { Workbench } from '../../services';
import { answered, withCancel } from '../../ui/cancellation';
import { PromptNode } from '../../ui/commands/targets';
import { putContents } from '../../ui/files/resource-documents';
import { askArguments } from '../../ui/pickers/ask-arguments';
import { plain } from '../../ui/plain';

export function allPrompts({ servers, policy }: Patchbay): PromptNode[] {
  return servers.all
    .filter((server) => !server.block && !policy.deniesServer(server))
    .flatMap((server) => server.catalog?.prompts.map((prompt) => new PromptNode(server, prompt)) ?? []);
}

/** Asks for all of a prompt's arguments or, when some are given, for the required ones that are missing. */
export function askPromptArguments(
  { server, prompt }: PromptNode,
  bay: Patchbay,
  given?: Record<string, string>,
): Promise<Record<string, string>> {
  const wanted = (prompt.arguments ?? []).filter(
    ({ name, required }) => !given || (required && !Object.hasOwn(given, name)),
  );
  return askArguments(
    { title: prompt.name, server, ref: { type: 'ref/prompt', name: prompt.name }, wanted, given },
    bay,
  );
}

async function fetchPrompt(
  target: unknown,
  { bay }: Workbench,
): Promise<{ node: PromptNode; messages: PromptMessage[] }> {
  const items = allPrompts(bay).map((node) => ({
    label: plain(node.prompt.name),
    description: plain(node.server.id),
    detail: plain(node.prompt.description ?? ''),
    node,
  }));
  const node =
    target instanceof PromptNode
      ? target
      : (await answered(vscode.window.showQuickPick(items, { placeHolder: 'Pick a prompt' }))).node;
  const { server, prompt } = node;
  const args = await askPromptArguments(node, bay);
  const { messages } = await withCancel(`Getting ${prompt.name}`, (signal) =>
    bay.reader.getPrompt(server, prompt.name, args, { caller: 'user', signal }),
  );
  return { node, messages };
}

function textOf({ content }: PromptMessage): string {
  return plainBlocksOf({ content: [content] })
    .map((block) => (block.type === 'text' ? block.text : `[An image, ${block.mimeType}]`))
    .join('\n');
}

export async function previewPrompt(target: unknown, workbench: Workbench): Promise<void> {
  const { node, messages } = await fetchPrompt(target, workbench);
  const text = messages.map((message) => `## ${message.role}\n\n${textOf(message)}\n`).join('\n');
  await workbench.documents.show(['prompt', node.server.id], `${node.prompt.name}.md`, text);
}

/** The text waits in the chat's input, so the user reads it before any model does. */
export async function sendPrompt(target: unknown, workbench: Workbench): Promise<void> {
  const { node, messages } = await fetchPrompt(target, workbench);
  const images = messages.flatMap(({ content }) =>
    content.type === 'image' ? { uri: node.prompt.name, mimeType: content.mimeType, blob: content.data } : [],
  );
  const query = messages
    .filter(({ content }) => content.type !== 'image')
    .map(textOf)
    .join('\n\n');
  const attachFiles = putContents(node.server, images, workbench.documents);
  await vscode.commands.executeCommand('workbench.action.chat.open', {
    query,
    isPartialQuery: true,
    attachFiles,
  });
}
