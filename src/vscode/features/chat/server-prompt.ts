import { fullName } from '../../../core/catalog/names';
import type { Message } from '../../../core/chat/messages';
import { readPromptArguments } from '../../../core/chat/prompt-line';
import { partsOf } from '../../../core/llm/parts';
import type { Patchbay } from '../../../core/service/core';
import { oneLine } from '../../../core/text';
import { allPrompts, askPromptArguments } from '../resources-and-prompts/prompts';

/** The messages of the server's prompt that a line names, as in `github/review 12 tone=kind`. */
export async function promptMessages(line: string, bay: Patchbay, signal: AbortSignal): Promise<Message[]> {
  const [name = ''] = line.split(/\s/, 1);
  const matches = allPrompts(bay).filter(({ server, prompt }) =>
    [prompt.name, `${server.id}/${prompt.name}`, fullName(server.prefix, prompt.name)].includes(name),
  );
  const [node, another] = matches;
  if (!node) throw new Error(`There is no prompt "${oneLine(name, 100)}". /prompt by itself lists them.`);
  if (another)
    throw new Error(
      `Several servers have that prompt. Name one: ${matches.map(({ server }) => `${server.id}/${name}`).join(', ')}.`,
    );

  const given = readPromptArguments(
    line.slice(name.length),
    node.prompt.arguments?.map((argument) => argument.name) ?? [],
  );
  const args = await askPromptArguments(node, bay, given);
  const { messages } = await bay.reader.getPrompt(node.server, node.prompt.name, args, {
    caller: 'user',
    signal,
  });
  if (messages.length === 0) throw new Error(`${node.server.id} gave an empty prompt.`);
  return messages.map(({ role, content }) => ({
    role,
    pieces: [{ type: 'attachment', parts: partsOf({ content: [content] }) }],
  }));
}
