import { existsSync } from 'node:fs';
import { agentLabels, type AgentId } from '../agents/agent';
import type { ConnectionState } from '../agents/connect/check';
import type { Connections } from '../agents/connect/connections';
import { connectionsIn, projectKeyOf } from '../agents/connect/records';
import type { Guard, GuardStatus } from '../agents/guard/guard';
import { lastCallOf } from '../agents/last-call';
import { programFolderIn } from '../agents/locations';
import type { CallOrigin } from '../calls/call';
import type { JsonObject } from '../json';
import { Queue } from '../scheduling';
import { begin } from './begin-action';
import type { Core } from './core';

export interface AgentStatus extends GuardStatus {
  /** In this workspace. The guard's state is for every project. */
  connection: ConnectionState;
}

type Change = (agent: AgentId, origin: CallOrigin) => Promise<AgentStatus>;

/** The agents that use the project's servers: the hook that holds their own copies to the rules, and the gateway's entry. */
export interface AgentService {
  /** Runs the agent's hook, if it has one, to see whether it works. */
  check(agent: AgentId): Promise<AgentStatus>;
  /** Installs the hook for every project, or repairs it. */
  guard: Change;
  unguard: Change;
  /** Gives the agent the gateway in place of its own copies, in this workspace, and guards it. It also repairs that. */
  connect: Change;
  /** Takes back what `connect` or `entryToPaste` did. Resolves with whether there was anything. */
  disconnect(agent: string, origin: CallOrigin): Promise<boolean>;
  /** The gateway's entry for any other agent, as the content of a `.mcp.json`. */
  entryToPaste(agent: string, origin: CallOrigin): Promise<JsonObject>;
  /** Switches off a connected agent's copies of servers that were added since. */
  followServers(): Promise<void>;
  /** Brings the copy that agents run up to this release and this Node.js. Without a copy, it does nothing. */
  updateProgram(): Promise<void>;
  /** When the agent last called an MCP tool, in any project. */
  lastCallOf(agent: AgentId): number | undefined;
}

interface Parts {
  folder: string;
  guard: Guard;
  connections: Connections;
}

export function agentService({
  host,
  config,
  stateFolder,
}: Pick<Core, 'host' | 'config' | 'stateFolder'>): AgentService {
  // A check in the middle of a change would find half a hook.
  const work = new Queue();

  const withParts = <T>(use: (parts: Parts) => Promise<T>): Promise<T> =>
    work.run(async () => {
      const folder = stateFolder();
      if (folder === undefined)
        throw new Error('Patchbay has no folder for its state. Set PATCHBAY_HOME to one of your own.');
      const [{ Guard }, { Connections }] = await Promise.all([
        import('../agents/guard/guard'),
        import('../agents/connect/connections'),
      ]);
      const guard = new Guard(host, folder, { version: host.version, folder: host.programFolder });
      return use({ folder, guard, connections: new Connections(host, folder, config.current, guard) });
    });

  const statusAfter = (agent: AgentId, change?: (parts: Parts) => Promise<void>): Promise<AgentStatus> =>
    withParts(async (parts) => {
      await change?.(parts);
      const [{ checkConnection, connectionFilesOf }, { stampOf }] = await Promise.all([
        import('../agents/connect/check'),
        import('../agents/guard/guard'),
      ]);
      const { current } = config;
      const context = {
        machine: host,
        config: current,
        stateFolder: parts.folder,
        launcher: parts.guard.launcher,
      };
      const files = connectionFilesOf(agent, context);
      const stamp = stampOf(files);
      const status = await parts.guard.check(agent, current.workspace.folders);
      const connection = await checkConnection(agent, context);
      const hasOtherServers = (): boolean => connection.kind === 'connected' && config.current !== current;
      return {
        ...status,
        connection,
        isStale: () => status.isStale() || stampOf(files) !== stamp || hasOtherServers(),
      };
    });

  const hasConnection = (): boolean => {
    const connections = connectionsIn(stateFolder());
    return config.current.workspace.folders.some((folder) =>
      connections.some(({ project }) => project === projectKeyOf(folder, host.home)),
    );
  };

  return {
    check: (agent) => statusAfter(agent),
    async guard(agent, origin) {
      begin(`guard ${agentLabels[agent]}`, origin);
      return statusAfter(agent, async ({ folder, guard, connections }) => {
        await guard.install(agent);
        if (connectionsIn(folder).length > 0) await connections.keepGuard(agent);
      });
    },
    async unguard(agent, origin) {
      begin(`stop guarding ${agentLabels[agent]}`, origin);
      return statusAfter(agent, ({ guard }) => guard.remove(agent));
    },
    async connect(agent, origin) {
      begin(`connect ${agentLabels[agent]}`, origin);
      await config.settle();
      const { folders, trusted } = config.current.workspace;
      if (folders.length === 0)
        throw new Error('An agent is connected for one project. Open a folder first.');
      if (!trusted) throw new Error('Trust this workspace first.');
      return statusAfter(agent, ({ connections }) => connections.connect(agent));
    },
    async disconnect(agent, origin) {
      begin('disconnect an agent', origin);
      return withParts(({ connections }) => connections.disconnect(agent));
    },
    async entryToPaste(agent, origin) {
      begin("give the gateway's entry", origin);
      return withParts(({ connections }) => connections.entryToPaste(agent));
    },
    async followServers() {
      if (config.current.workspace.trusted && hasConnection())
        await withParts(({ connections }) => connections.followServers());
    },
    async updateProgram() {
      const folder = stateFolder();
      if (folder !== undefined && existsSync(programFolderIn(folder)))
        await withParts(({ guard }) => guard.update());
    },
    lastCallOf(agent) {
      const folder = stateFolder();
      return folder === undefined ? undefined : lastCallOf(folder, agent);
    },
  };
}
