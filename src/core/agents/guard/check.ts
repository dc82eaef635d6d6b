// Whether an agent is guarded. A hook in a file proves nothing, so this runs it as the agent would.
import { execFile } from 'node:child_process';
import { dirname, join } from 'node:path';
import { projectOf } from '../../config/sources/project';
import { localSettingsPath, sharedSettingsPath } from '../../config/sources/sources';
import type { Machine } from '../../config/workspace';
import { messageOf } from '../../errors';
import { parseJson, valueAt } from '../../json';
import { logged } from '../../log';
import type { AgentId } from '../agent';
import { checkSessionId } from '../hook/protocol';
import { decidingHooksIn, hookFilesOf, matchers, readAgentSettings } from './hook-files';
import { shellFor } from './launcher';

export type GuardState =
  | { kind: 'guarded' }
  /** `broken` is mended by installing again. `switched-off` is the doing of the file at `path`. */
  | { kind: 'unguarded'; cause: 'not-installed' | 'broken' | 'switched-off'; reason: string; path?: string };

export interface CheckContext {
  machine: Machine;
  folders: readonly string[];
  stateFolder: string;
  /** The line that the agent's files should have. */
  command: string;
}

const trialTools: Record<AgentId, string[]> = {
  copilot: ['github-mcp-server-check', 'mcp_check_check'],
  claude: ['mcp__check__check'],
};

function runHook(tool: string, { machine, stateFolder, command }: CheckContext): Promise<string> {
  // No tool may touch the shared state, so this call is denied whatever the user's rules are.
  const payload = {
    hook_event_name: 'PreToolUse',
    session_id: checkSessionId,
    cwd: machine.home,
    tool_name: tool,
    tool_input: { path: join(stateFolder, 'check') },
  };
  const options = {
    env: { ...machine.env, CLAUDE_PROJECT_DIR: undefined },
    timeout: 15_000,
    windowsHide: true,
  };
  return new Promise((resolve, reject) => {
    const { stdin } = execFile(...shellFor(command), options, (error, stdout) =>
      error
        ? reject(new Error(error.killed ? 'It took more than 15 seconds.' : error.message))
        : resolve(stdout),
    );
    stdin?.on('error', logged('The hook did not read its input', 'debug')).end(JSON.stringify(payload));
  });
}

/** Undefined when it denies an MCP call and lets a file tool be. */
async function faultOfHook(agent: AgentId, context: CheckContext): Promise<string | undefined> {
  const [other, ...answers] = await Promise.all(
    ['Read', ...trialTools[agent]].map((tool) => runHook(tool, context)),
  );
  if (answers.includes('')) return 'The hook does not start, so every call passes.';
  const isDenial = (answer: string): boolean =>
    valueAt(parseJson(answer), ['hookSpecificOutput', 'permissionDecision']) === 'deny';
  return other === '' && answers.every(isDenial) ? undefined : 'The hook gave a wrong answer in a trial.';
}

/** The files in which `disableAllHooks` counts. Copilot obeys it in a project's Claude Code settings too. */
export function switchFilesOf(agent: AgentId, machine: Machine, folders: readonly string[]): string[] {
  const owners = new Set(folders.flatMap((folder) => [folder, projectOf(folder, machine.home).root]));
  const inProject = [...owners].flatMap((folder) => [
    localSettingsPath(folder),
    sharedSettingsPath(folder),
    ...(agent === 'copilot' ? ['settings.local.json', 'settings.json'] : []).map((name) =>
      join(folder, '.github', 'copilot', name),
    ),
  ]);
  const isUsers = (path: string): boolean => dirname(path) === join(machine.home, '.claude');
  return [...inProject.filter((path) => !isUsers(path)), ...hookFilesOf(agent, machine)];
}

async function switchOf(agent: AgentId, { machine, folders }: CheckContext): Promise<string | undefined> {
  for (const path of switchFilesOf(agent, machine, folders)) {
    const settings = await readAgentSettings(path).catch(logged(`${path} cannot be read`, 'debug'));
    if (settings?.disableAllHooks === true) return path;
  }
  return undefined;
}

export async function checkGuard(agent: AgentId, context: CheckContext): Promise<GuardState> {
  const broken = (reason: string, path?: string): GuardState => ({
    kind: 'unguarded',
    cause: 'broken',
    reason,
    path,
  });
  const files = [];
  for (const path of hookFilesOf(agent, context.machine)) {
    try {
      files.push({ path, hooks: await decidingHooksIn(path) });
    } catch (error) {
      return broken(`${path} cannot be read: ${messageOf(error)}`, path);
    }
  }
  if (files.every(({ hooks }) => hooks.length === 0))
    return {
      kind: 'unguarded',
      cause: 'not-installed',
      reason: 'It runs its own copies of the servers, outside your rules.',
    };
  const lacking = files.find(
    ({ hooks }) =>
      !hooks.some(({ command, matcher }) => command === context.command && matcher === matchers[agent]),
  );
  if (lacking)
    return broken(
      `The hook in ${lacking.path} is missing, was changed, or is for another PATCHBAY_HOME.`,
      lacking.path,
    );

  const fault = await faultOfHook(agent, context).catch(
    (error: unknown) => `The hook failed in a trial. ${messageOf(error)}`,
  );
  if (fault !== undefined) return broken(fault);
  const path = await switchOf(agent, context);
  if (path === undefined) return { kind: 'guarded' };
  return {
    kind: 'unguarded',
    cause: 'switched-off',
    reason: `"disableAllHooks" in ${path} turns the hook off.`,
    path,
  };
}
