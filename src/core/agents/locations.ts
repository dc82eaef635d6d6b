import { join } from 'node:path';
import type { Machine } from '../config/workspace';

export function copilotHome({ home, env }: Machine): string {
  return env.COPILOT_HOME || join(home, '.copilot');
}

/** The copy of the command line that agents run. */
export function programFolderIn(stateFolder: string): string {
  return join(stateFolder, 'program');
}

/** An empty file. Its time is that of the agent's last MCP call, in any project. */
export function lastCallFileIn(stateFolder: string, agent: string): string {
  return join(stateFolder, 'agents', `${agent}.called`);
}
