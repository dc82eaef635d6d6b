import type { GetPromptRequestParams, GetPromptResult, Prompt } from '@modelcontextprotocol/server';
import { CallError, type CallOrigin } from '../calls/call';
import { fullName, gatewayNames, toolSuffixes } from '../catalog/names';
import { repairImage } from '../llm/images';
import { readyServers } from '../llm/roster';
import type { ServerSnapshot } from '../servers/snapshot';
import { oneLine } from '../text';
import type { Needs } from './needs';
import type { Uris } from './uris';

interface ServerPrompt {
  server: ServerSnapshot;
  prompt: Prompt;
}

/** Each prompt as `<server>_<prompt>`, by the rules for tools' names. */
function namedPrompts({ servers }: Needs): Map<string, ServerPrompt> {
  return gatewayNames(
    servers.all.flatMap((server) => {
      const { prefix, catalog } = server;
      const prompts = new Map(catalog?.prompts.map((prompt) => [prompt.name, prompt]));
      const suffixes = toolSuffixes([...prompts.keys()]);
      return [...prompts].map(([name, prompt]) => ({
        ...{ server, prompt, prefix },
        fullName: fullName(prefix, suffixes.get(name) ?? name),
      }));
    }),
  );
}

export function listPrompts(patchbay: Needs): Prompt[] {
  const listed = new Set(readyServers(patchbay));
  return [...namedPrompts(patchbay)].flatMap(([name, { server, prompt }]) =>
    listed.has(server) ? { ...prompt, name } : [],
  );
}

export function promptNamed(patchbay: Needs, name: string): ServerPrompt {
  const found = namedPrompts(patchbay).get(name);
  if (!found) throw new CallError('unknown', `There is no prompt "${oneLine(name, 200)}".`);
  return found;
}

export async function getPrompt(
  patchbay: Needs,
  uris: Uris,
  params: GetPromptRequestParams,
  origin: CallOrigin,
): Promise<GetPromptResult> {
  const { server, prompt } = promptNamed(patchbay, params.name);
  const result = await patchbay.resources.getPrompt(server.key, prompt.name, params.arguments ?? {}, origin);
  const messages = result.messages.map((message) => ({
    ...message,
    content: uris.relink(server, repairImage(message.content)),
  }));
  return { ...result, messages };
}
