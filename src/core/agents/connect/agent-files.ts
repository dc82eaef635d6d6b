// Where each agent takes our entry, and how its own copies are switched off.
import { join } from 'node:path';
import type { Definition } from '../../config/entries/definition';
import { gatewayName } from '../../config/entries/names';
import { projectOf } from '../../config/sources/project';
import { localSettingsPath, sourceFor } from '../../config/sources/sources';
import type { Machine } from '../../config/workspace';
import type { JsonObject } from '../../json';
import type { AgentId } from '../agent';
import { serveCommand } from '../guard/launcher';
import { copilotConfigPath } from '../locations';
import type { Place } from './records';

/** A question can wait in the window, and Copilot would give up on its call within minutes. */
const copilotTimeout = 60 * 60_000;

export function entryPlaceOf(agent: AgentId, folder: string, machine: Machine): Place {
  if (agent === 'copilot') return { path: copilotConfigPath(machine), pointer: ['mcpServers', gatewayName] };
  const { path, pointer } = sourceFor('local', folder, machine);
  return { path, pointer: [...pointer, gatewayName] };
}

export function entryFor(agent: AgentId, launcher: string): JsonObject {
  const entry = { type: 'stdio', ...serveCommand(launcher, ['--agent', agent]) };
  return agent === 'copilot' ? { ...entry, tools: ['*'], timeout: copilotTimeout } : entry;
}

/** Whether the agent starts a copy of its own under this name. */
export function isRunBy(agent: AgentId, definition: Definition): boolean {
  return [definition, ...definition.hides].some(({ source: { format, scope } }) =>
    format === 'claude-state' ? agent === 'claude' : format === 'mcp-json' && scope === 'project',
  );
}

export interface SwitchList extends Place {
  /** Such a file may be used only if git leaves it alone. */
  isInProject: boolean;
}

export function copilotSwitchListIn(folder: string, { home }: Machine): SwitchList {
  const path = join(projectOf(folder, home).root, '.github', 'copilot', 'settings.local.json');
  return { path, pointer: ['disabledMcpServers'], isInProject: true };
}

/** The lists that can switch a server off in one project, the best first. */
export function switchListsFor(
  agent: AgentId,
  { source }: Definition,
  folder: string,
  machine: Machine,
): SwitchList[] {
  if (agent === 'copilot') return [copilotSwitchListIn(folder, machine)];
  const { path, pointer } = sourceFor('local', folder, machine);
  const inState = { path, pointer: [...pointer.slice(0, -1), 'disabledMcpServers'], isInProject: false };
  // This one also spares the user Claude Code's question about a new server.
  const inSettings = {
    path: localSettingsPath(folder),
    pointer: ['disabledMcpjsonServers'],
    isInProject: true,
  };
  return source.scope === 'project' ? [inSettings, inState] : [inState];
}
