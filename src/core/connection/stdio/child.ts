import type { ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import spawn from 'cross-spawn';
import type { Environment } from '../../config/entries/variables';
import { logged } from '../../log';
import type { ProcessLedger } from './ledger';
import { endProcessTree, markVariable, signalProcess, type ProcessTree } from './process-tree';

export interface Command {
  command: string;
  args: string[];
  cwd: string;
  env: Environment;
  /** Only for `headersHelper`, which is a shell command by definition. */
  shell?: boolean;
  /** Only for the sandbox's wrapper, which is a Node.js program of our own. */
  hasChannel?: boolean;
}

const hasGroups = process.platform !== 'win32';
const graceMilliseconds = 1000;

/** A process together with everything that it starts. */
export class Child {
  private ending: Promise<void> | undefined;

  private constructor(
    readonly process: ChildProcess,
    private readonly tree: ProcessTree | undefined,
    private readonly ledger: ProcessLedger,
  ) {}

  /** A command that cannot start is reported by the process's `error` event. */
  static start({ command, args, cwd, env, shell, hasChannel }: Command, ledger: ProcessLedger): Child {
    const mark = randomUUID();
    // VS Code sets ELECTRON_RUN_AS_NODE for its extension host, and it would break a server that is an Electron app.
    const inherited = command === process.execPath ? env : { ...env, ELECTRON_RUN_AS_NODE: undefined };
    const child = spawn(command, args, {
      cwd,
      env: { ...inherited, [markVariable]: mark },
      shell,
      stdio: hasChannel ? ['pipe', 'pipe', 'pipe', 'ipc'] : 'pipe',
      detached: hasGroups,
      windowsHide: true,
    });
    // Writing to a dead process fails. The user is told about the exit, which says more.
    child.stdin?.on('error', logged("Writing to a server's stdin failed", 'debug'));
    const tree = child.pid === undefined ? undefined : { mark, pid: child.pid, startedAt: Date.now() };
    if (tree) ledger.record(tree);
    return new Child(child, tree, ledger);
  }

  /** Closes stdin, which is how MCP asks a server to exit, and then kills the processes that remain. */
  end(): Promise<void> {
    return (this.ending ??= this.endInSteps());
  }

  private async endInSteps(): Promise<void> {
    const { tree, process: child } = this;
    if (!tree) return;
    child.stdin?.end();
    await this.waitForExit();
    // Signal the process group too: it includes children that cleared their environment, and so lost the mark.
    const hadGroup = hasGroups && signalProcess(-tree.pid, 'SIGTERM');
    await endProcessTree(tree);
    if (hadGroup) signalProcess(-tree.pid, 'SIGKILL');
    child.kill('SIGKILL');
    await this.waitForExit();
    await this.ledger.forget(tree.mark);
  }

  private async waitForExit(): Promise<void> {
    if (this.process.exitCode !== null || this.process.signalCode !== null) return;
    await once(this.process, 'exit', { signal: AbortSignal.timeout(graceMilliseconds) }).catch(
      logged(`Process ${String(this.process.pid)} did not exit within ${graceMilliseconds} ms`, 'debug'),
    );
  }
}
