import type { Config } from '../../config/assemble';
import type { Definition } from '../../config/entries/definition';
import { projectKeyOf } from './records';
import type { AgentId } from '../agent';
import { isRunBy } from './agent-files';

/** The servers of one project that the agent would start itself. */
export function ownCopiesOf(
  agent: AgentId,
  project: string,
  { definitions }: Config,
  home: string,
): Definition[] {
  return definitions.filter((definition) => {
    const { folder } = definition.source;
    return isRunBy(agent, definition) && (folder === undefined || projectKeyOf(folder, home) === project);
  });
}

/** An agent keeps its own copy of a server that Patchbay could not run for it. */
export function canReplace({ entry }: Definition): boolean {
  return entry !== undefined && entry.type !== 'ws';
}
