import { existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { AgentId } from './agent';

/** An empty file. Its time is that of the agent's last MCP call, in any project. */
function fileOf(stateFolder: string, agent: AgentId): string {
  return join(stateFolder, 'agents', `${agent}.called`);
}

export function noteCall(stateFolder: string, agent: AgentId): void {
  const path = fileOf(stateFolder, agent);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(path, '', { mode: 0o600 });
}

export function lastCallOf(stateFolder: string, agent: AgentId): number | undefined {
  const path = fileOf(stateFolder, agent);
  return existsSync(path) ? statSync(path).mtimeMs : undefined;
}
