import { existsSync, statSync } from 'node:fs';
import { agentLabels, type AgentId } from '../agents/agent';
import type { AgentStatus, Guard } from '../agents/guard/guard';
import { lastCallFileIn, programFolderIn } from '../agents/locations';
import type { CallOrigin } from '../calls/call';
import { Queue } from '../scheduling';
import { begin } from './begin-action';
import type { Core } from './core';

/** The agents that run their own copies of the servers, and the hook that holds them to the rules. */
export interface AgentService {
  /** Runs the agent's hook, if it has one, to see whether it works. */
  check(agent: AgentId): Promise<AgentStatus>;
  /** Installs the hook for every project, or repairs it. */
  guard: (agent: AgentId, origin: CallOrigin) => Promise<AgentStatus>;
  unguard: (agent: AgentId, origin: CallOrigin) => Promise<AgentStatus>;
  /** Brings the copy that hooks run up to this release and this Node.js. Without a copy, it does nothing. */
  updateProgram(): Promise<void>;
  /** When the hook last saw an MCP call of the agent's, in any project. */
  lastCallOf(agent: AgentId): number | undefined;
}

export function agentService({
  host,
  config,
  stateFolder,
}: Pick<Core, 'host' | 'config' | 'stateFolder'>): AgentService {
  // A check in the middle of a change would find half a hook.
  const work = new Queue();

  async function openGuard(): Promise<Guard> {
    const folder = stateFolder();
    if (folder === undefined)
      throw new Error('Patchbay has no folder for its state. Set PATCHBAY_HOME to one of your own.');
    const { Guard } = await import('../agents/guard/guard');
    return new Guard(host, folder, { version: host.version, folder: host.programFolder });
  }

  const after = (agent: AgentId, change?: (guard: Guard) => Promise<void>): Promise<AgentStatus> =>
    work.run(async () => {
      const guard = await openGuard();
      await change?.(guard);
      return guard.check(agent, config.current.workspace.folders);
    });

  return {
    check: (agent) => after(agent),
    async guard(agent, origin) {
      begin(`guard ${agentLabels[agent]}`, origin);
      return after(agent, (guard) => guard.install(agent));
    },
    async unguard(agent, origin) {
      begin(`stop guarding ${agentLabels[agent]}`, origin);
      return after(agent, (guard) => guard.remove(agent));
    },
    async updateProgram() {
      const folder = stateFolder();
      if (folder !== undefined && existsSync(programFolderIn(folder)))
        await work.run(async () => (await openGuard()).update());
    },
    lastCallOf(agent) {
      const folder = stateFolder();
      const path = folder === undefined ? undefined : lastCallFileIn(folder, agent);
      return path !== undefined && existsSync(path) ? statSync(path).mtimeMs : undefined;
    },
  };
}
