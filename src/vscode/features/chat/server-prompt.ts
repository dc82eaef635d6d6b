import { fullName, oneLine, partsOf, readPromptArguments, type Message } from '../../../core';
import type { Services } from '../../services';
import { allPrompts, askPromptArguments } from '../../ui/pickers/prompt-arguments';

type Needs = Pick<Services, 'permissions' | 'resources' | 'servers'>;

/** The messages of the server's prompt that a line names, as in `github/review 12 tone=kind`. */
export async function promptMessages(line: string, services: Needs, signal: AbortSignal): Promise<Message[]> {
  const [name = ''] = line.split(/\s/, 1);
  const matches = allPrompts(services).filter(({ server, prompt }) =>
    [prompt.name, `${server.id}/${prompt.name}`, fullName(server.prefix, prompt.name)].includes(name),
  );
  const [target, another] = matches;
  if (!target) throw new Error(`There is no prompt "${oneLine(name, 100)}". /prompt by itself lists them.`);
  if (another)
    throw new Error(
      `Several servers have that prompt. Name one: ${matches.map(({ server }) => `${server.id}/${name}`).join(', ')}.`,
    );

  const given = readPromptArguments(
    line.slice(name.length),
    target.prompt.arguments?.map((argument) => argument.name) ?? [],
  );
  const args = await askPromptArguments(target, services, given);
  const { messages } = await services.resources.getPrompt(target.server.key, target.prompt.name, args, {
    caller: 'user',
    signal,
  });
  if (messages.length === 0) throw new Error(`${target.server.id} gave an empty prompt.`);
  return messages.map(({ role, content }) => ({
    role,
    pieces: [{ type: 'attachment', parts: partsOf({ content: [content] }) }],
  }));
}
