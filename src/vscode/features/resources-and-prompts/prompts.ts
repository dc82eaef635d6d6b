import type { PromptMessage } from '@modelcontextprotocol/client';
import * as vscode from 'vscode';
import { plainBlocksOf } from '../../../core';
import type { Services } from '../../services';
import { answered, withCancel } from '../../ui/cancellation';
import { PromptTarget } from '../../ui/commands/targets';
import { allPrompts, askPromptArguments } from '../../ui/pickers/prompt-arguments';
import { showPick } from '../../ui/pickers/show-pick';
import { plain } from '../../ui/plain-text';
import { putContents } from './resource-documents';

type Needs = Pick<Services, 'documents' | 'permissions' | 'resources' | 'servers'>;

async function fetchPrompt(
  target: unknown,
  services: Needs,
): Promise<{ node: PromptTarget; messages: PromptMessage[] }> {
  const items = allPrompts(services).map((node) => ({
    label: plain(node.prompt.name),
    description: plain(node.server.id),
    detail: plain(node.prompt.description ?? ''),
    node,
  }));
  const node =
    target instanceof PromptTarget
      ? target
      : (await answered(showPick(items, { placeHolder: 'Pick a prompt' }))).node;
  const { server, prompt } = node;
  const args = await askPromptArguments(node, services);
  const { messages } = await withCancel(`Getting ${prompt.name}`, (signal) =>
    services.resources.getPrompt(server.key, prompt.name, args, { caller: 'user', signal }),
  );
  return { node, messages };
}

function textOf({ content }: PromptMessage): string {
  return plainBlocksOf({ content: [content] })
    .map((block) => (block.type === 'text' ? block.text : `[An image, ${block.mimeType}]`))
    .join('\n');
}

export async function previewPrompt(target: unknown, services: Needs): Promise<void> {
  const { node, messages } = await fetchPrompt(target, services);
  const text = messages.map((message) => `## ${message.role}\n\n${textOf(message)}\n`).join('\n');
  await services.documents.show(['prompt', node.server.id], `${node.prompt.name}.md`, text);
}

/** The text waits in the chat's input, so the user reads it before any model does. */
export async function sendPrompt(target: unknown, services: Needs): Promise<void> {
  const { node, messages } = await fetchPrompt(target, services);
  const images = messages.flatMap(({ content }) =>
    content.type === 'image' ? { uri: node.prompt.name, mimeType: content.mimeType, blob: content.data } : [],
  );
  const query = messages
    .filter(({ content }) => content.type !== 'image')
    .map(textOf)
    .join('\n\n');
  const attachFiles = putContents(node.server, images, services.documents);
  await vscode.commands.executeCommand('workbench.action.chat.open', {
    query,
    isPartialQuery: true,
    attachFiles,
  });
}
