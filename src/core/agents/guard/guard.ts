import { existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import which from 'which';
import { sourceFor, userSettingsPath } from '../../config/sources/sources';
import type { Machine } from '../../config/workspace';
import { messageOf } from '../../errors';
import { logged } from '../../log';
import type { AgentId } from '../agent';
import { recordsFileIn } from '../connect/records';
import { checkGuard, switchFilesOf, type GuardState } from './check';
import { addHook, decidingHooksIn, hookFilesOf, removeHook } from './hook-files';
import { hookCommand } from './launcher';
import { ProgramCopy, type Release } from './program-copy';

export interface GuardStatus {
  id: AgentId;
  /** Whether it seems to be on this machine. */
  isFound: boolean;
  state: GuardState;
  /** The user's files that have the hook, or would get it. */
  hookFiles: string[];
  /** Whether a file on which the state rests has changed since. */
  isStale(): boolean;
}

export function stampOf(files: readonly string[]): string {
  return files
    .map((path) => (existsSync(path) ? statSync(path, { throwIfNoEntry: false })?.ctimeMs : ''))
    .join();
}

/** Whether the agent has left its settings here, or is on PATH. It is never run. */
async function isFound(agent: AgentId, machine: Machine): Promise<boolean> {
  const traces =
    agent === 'claude'
      ? [dirname(userSettingsPath(machine)), sourceFor('user', machine.home, machine).path]
      : hookFilesOf(agent, machine).map((path) => dirname(dirname(path)));
  if (traces.some((path) => existsSync(path))) return true;
  return (await which(agent, { path: machine.env.PATH ?? machine.env.Path ?? '', nothrow: true })) !== null;
}

/** A file that cannot be read may well have the hook. */
async function hasHook(path: string): Promise<boolean> {
  return (await decidingHooksIn(path).catch(logged(`${path} cannot be read`, 'debug')))?.length !== 0;
}

/** Puts the hook into an agent's files, takes it out, and says whether it works. */
export class Guard {
  private readonly copy: ProgramCopy;
  private readonly command: string;

  constructor(
    private readonly machine: Machine,
    private readonly stateFolder: string,
    release: Release,
  ) {
    this.copy = new ProgramCopy(stateFolder, release);
    this.command = hookCommand(this.copy.launcher);
  }

  get launcher(): string {
    return this.copy.launcher;
  }

  async check(agent: AgentId, folders: readonly string[]): Promise<GuardStatus> {
    const { machine, stateFolder, command } = this;
    const files = [...(await this.copy.files()), ...switchFilesOf(agent, machine, folders)];
    const stamp = stampOf(files);
    return {
      id: agent,
      isFound: await isFound(agent, machine),
      state: await checkGuard(agent, { machine, folders, stateFolder, command }),
      hookFiles: hookFilesOf(agent, machine),
      isStale: () => stampOf(files) !== stamp,
    };
  }

  update(): Promise<void> {
    return this.copy.update();
  }

  async isInstalled(agent: AgentId): Promise<boolean> {
    return (await Promise.all(hookFilesOf(agent, this.machine).map(hasHook))).includes(true);
  }

  /** `usedBy` are the files that will run it. */
  installProgram(usedBy: readonly string[]): Promise<void> {
    return this.copy.install(usedBy);
  }

  removeProgramIfUnused(): Promise<void> {
    const connections = recordsFileIn(this.stateFolder);
    return this.copy.removeIfUnused(async (path) =>
      path === connections ? existsSync(path) : hasHook(path),
    );
  }

  async install(agent: AgentId, alsoUsedBy: readonly string[] = []): Promise<void> {
    await this.installProgram([...hookFilesOf(agent, this.machine), ...alsoUsedBy]);
    await this.changeFiles(agent, (path) => addHook(agent, path, this.command));
  }

  remove(agent: AgentId): Promise<void> {
    return this.changeFiles(agent, (path) => removeHook(agent, path));
  }

  private async changeFiles(agent: AgentId, change: (path: string) => Promise<void>): Promise<void> {
    try {
      for (const path of hookFilesOf(agent, this.machine)) {
        await change(path).catch((error: unknown) => {
          throw new Error(`${path} was not changed. ${messageOf(error)}`);
        });
      }
    } finally {
      await this.removeProgramIfUnused();
    }
  }
}
