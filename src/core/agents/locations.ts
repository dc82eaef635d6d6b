import { join } from 'node:path';
import type { Machine } from '../config/workspace';

export function copilotHome({ home, env }: Machine): string {
  return env.COPILOT_HOME || join(home, '.copilot');
}

/** The copy of the command line that agents run. */
export function programFolderIn(stateFolder: string): string {
  return join(stateFolder, 'program');
}

/** Copilot's own list of servers, for every project. */
export function copilotConfigPath(machine: Machine): string {
  return join(copilotHome(machine), 'mcp-config.json');
}
