import type { Services } from '../../services';
import { PromptTarget } from '../commands/targets';
import { askArguments } from './ask-arguments';

type Needs = Pick<Services, 'permissions' | 'resources' | 'servers'>;

export function allPrompts({ servers, permissions }: Needs): PromptTarget[] {
  return servers.all
    .filter((server) => !server.block && !permissions.deniesServer(server))
    .flatMap((server) => server.catalog?.prompts.map((prompt) => new PromptTarget(server, prompt)) ?? []);
}

/** Asks for all of a prompt's arguments or, when some are given, for the required ones that are missing. */
export function askPromptArguments(
  { server, prompt }: PromptTarget,
  services: Needs,
  given?: Record<string, string>,
): Promise<Record<string, string>> {
  const wanted = (prompt.arguments ?? []).filter(
    ({ name, required }) => !given || (required && !Object.hasOwn(given, name)),
  );
  return askArguments(
    { title: prompt.name, server, ref: { type: 'ref/prompt', name: prompt.name }, wanted, given },
    services,
  );
}
