import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { finished } from 'node:stream/promises';
import { version } from '../../../package.json';
import {
  agentLabels,
  coalesce,
  emptyGateway,
  isConnectedIn,
  locateState,
  log,
  logged,
  noteCall,
  Relay,
  servedFoldersOf,
  Windows,
  type AgentId,
  type Destination,
  type SessionOptions,
} from '../../core';
import { tell } from '../terminal';
import { existingFile, UsageError, type WorkspaceOptions } from '../workspace';

export interface ServeOptions extends WorkspaceOptions, SessionOptions {
  workspace?: string;
  /** The agent whose entry `connect` wrote. */
  agent?: AgentId;
}

/** How soon an idle client moves to a window that has opened. A request does not wait for this. */
const pollMilliseconds = 500;

function destinationsFor(
  folder: string,
  options: ServeOptions,
  signal: AbortSignal,
): {
  stateFolder: string;
  destination: () => Destination;
} {
  const { agent, toolSearch, trust, config, strictConfig } = options;
  const home = homedir();
  const { workspace, attachable } = servedFoldersOf(folder, home);
  const stateFolder = locateState({ home, env: process.env }, workspace).folder;
  const windows = new Windows(stateFolder, attachable);
  const alone: Destination = {
    id: 'the gateway of this process',
    open: async (events) => (await import('./alone')).openAlone(workspace, options, signal, events),
  };
  // Copilot's entry is in force in every project.
  const isOffered = agent === 'copilot' ? isConnectedIn(stateFolder, agent, folder, home) : () => true;
  const empty = emptyGateway(
    version,
    `${agentLabels[agent ?? 'copilot']} is not connected to Patchbay in this project.`,
  );

  const destination = (): Destination => {
    if (!isOffered()) return empty;
    const window = windows.best;
    if (!window) return alone;
    return {
      id: `the window at ${window.address}`,
      async open(events) {
        const peer = await windows.attach(window, { toolSearch }, events);
        if (trust || config || strictConfig)
          tell(
            'A VS Code window has this project open, so --trust, --config and --strict-config have no effect.',
          );
        return peer;
      },
    };
  };
  return { stateFolder, destination };
}

/** Runs until the client closes the input. */
export async function serve(options: ServeOptions, signal: AbortSignal): Promise<boolean> {
  const folder = resolve(options.workspace ?? '.');
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new UsageError(`There is no folder ${options.workspace ?? folder}.`);
  options.config?.forEach((file) => existingFile(file));
  if (process.stdin.isTTY)
    tell('This is an MCP server on stdio, for an agent to start. Press Ctrl+C to end it.');
  const { agent } = options;
  const { stateFolder, destination } = destinationsFor(folder, options, signal);
  const onToolCall = coalesce(250, () => {
    try {
      if (agent) noteCall(stateFolder, agent);
    } catch (error) {
      log.warn("The time of the agent's call was not saved", error);
    }
  });
  const relay = new Relay({ toClient: (line) => process.stdout.write(`${line}\n`), destination, onToolCall });
  const timer = setInterval(() => relay.follow(), pollMilliseconds);
  process.stdin.on('data', (chunk: Buffer) => relay.push(chunk));
  await finished(process.stdin, { signal }).catch(logged('The input has ended', 'debug'));
  clearInterval(timer);
  process.stdin.destroy();
  await relay.close();
  return true;
}
