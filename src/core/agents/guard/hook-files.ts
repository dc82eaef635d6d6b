// Where each agent reads its user's hooks, and how ours gets in and out.
import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { dropIfEmpty, setValue } from '../../config/entries/edits';
import { editOnDisk, type Edit } from '../../config/jsonc/edit-on-disk';
import { inSteps, replace } from '../../config/jsonc/text';
import { parseSettingsFile } from '../../config/sources/claude-files';
import { userSettingsPath } from '../../config/sources/sources';
import type { Machine } from '../../config/workspace';
import { isMissingFile } from '../../errors';
import { isArray, isObject, valueAt, type JsonObject } from '../../json';
import type { AgentId } from '../agent';
import { mcpNamePattern } from '../hook/protocol';
import { copilotHome } from '../locations';
import { isHookCommand } from './launcher';

const events = ['PreToolUse', 'PostToolUse', 'PostToolUseFailure'];
/** An agent runs the tool when its hook takes longer. The hook gives up and asks well before. */
const timeoutSeconds = 30;

export const matchers: Record<AgentId, string> = { copilot: mcpNamePattern, claude: 'mcp__.*' };

/** The Local harness does not know `COPILOT_HOME`, so with it there are two. */
export function hookFilesOf(agent: AgentId, machine: Machine): string[] {
  if (agent === 'claude') return [userSettingsPath(machine)];
  const homes = new Set([copilotHome(machine), join(machine.home, '.copilot')]);
  return [...homes].map((home) => join(home, 'hooks', 'mcp-patchbay.json'));
}

interface OurHook {
  event: string;
  command: unknown;
  matcher: unknown;
  /** What to remove to be rid of it: the hook, or its group if it is alone there. */
  path: (string | number)[];
}

/** Copilot lists hooks under their event. Claude Code puts them in groups. */
function ourHooksIn(data: JsonObject | undefined): OurHook[] {
  const itemsOf = (list: unknown): JsonObject[] =>
    isArray(list) ? list.map((item) => (isObject(item) ? item : {})) : [];
  return events.flatMap((event) =>
    itemsOf(valueAt(data, ['hooks', event])).flatMap((item, index) => {
      const hooks = isArray(item.hooks) ? itemsOf(item.hooks) : [item];
      return hooks.flatMap(({ command }, inner) => {
        const path = ['hooks', event, index, ...(hooks.length > 1 ? ['hooks', inner] : [])];
        return isHookCommand(command) ? { event, command, matcher: item.matcher, path } : [];
      });
    }),
  );
}

const dataIn = (text: string): JsonObject | undefined => parseSettingsFile(Buffer.from(text));

/** Throws for a file that cannot be read. */
export async function readAgentSettings(path: string): Promise<JsonObject | undefined> {
  try {
    return parseSettingsFile(await readFile(path));
  } catch (error) {
    if (isMissingFile(error)) return undefined;
    throw error;
  }
}

/** Those that decide a call. */
export async function decidingHooksIn(path: string): Promise<OurHook[]> {
  return ourHooksIn(await readAgentSettings(path)).filter(({ event }) => event === 'PreToolUse');
}

/** Takes out our hooks, and the lists that this leaves empty. */
const withoutOurs: Edit = (text) => {
  const ours = ourHooksIn(dataIn(text));
  if (ours.length === 0) return [];
  return inSteps(text, [
    ...ours.toReversed().map(
      ({ path }): Edit =>
        (current) =>
          setValue(current, path, undefined),
    ),
    ...ours.map(
      ({ event }): Edit =>
        (current) =>
          dropIfEmpty(current, ['hooks', event]),
    ),
    (current) => dropIfEmpty(current, ['hooks']),
  ]);
};

export async function addHook(agent: AgentId, path: string, command: string): Promise<void> {
  const matcher = matchers[agent];
  const hook = { type: 'command', command, timeout: timeoutSeconds };
  if (agent === 'copilot') {
    // The whole file is ours. Copilot reads each file of the folder.
    const whole = JSON.stringify(
      { hooks: Object.fromEntries(events.map((event) => [event, [{ ...hook, matcher }]])) },
      null,
      2,
    );
    await editOnDisk(path, (text) => [replace({ offset: 0, length: text.length }, `${whole}\n`)]);
    return;
  }
  const group = {
    matcher,
    hooks: [{ ...hook, ...(process.platform === 'win32' && { shell: 'powershell' }) }],
  };
  const append =
    (event: string): Edit =>
    (text) => {
      const groups = valueAt(dataIn(text), ['hooks', event]);
      return setValue(text, ['hooks', event, isArray(groups) ? groups.length : 0], group);
    };
  await editOnDisk(path, (text) => {
    const ours = ourHooksIn(dataIn(text));
    const isCurrent =
      ours.length === events.length &&
      ours.every(
        (each, index) => each.event === events[index] && each.command === command && each.matcher === matcher,
      );
    return isCurrent ? [] : inSteps(text, [withoutOurs, ...events.map(append)]);
  });
}

export async function removeHook(agent: AgentId, path: string): Promise<void> {
  if (agent === 'copilot') await rm(path, { force: true });
  else if (existsSync(path)) await editOnDisk(path, withoutOurs);
}
