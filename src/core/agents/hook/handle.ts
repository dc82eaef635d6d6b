import { isAbsolute, resolve } from 'node:path';
import { ConfigStore } from '../../config/store';
import type { Machine, Workspace } from '../../config/workspace';
import { isObject, parseJson, type JsonObject } from '../../json';
import { longNumbersIn } from '../../numbers/long-numbers';
import { RuleBook } from '../../permissions/rule-book';
import { labelOf, unreadableRules } from '../../permissions/rules';
import { PrivateRules } from '../../storage/private-rules';
import { SharedState } from '../../storage/shared-state';
import { StoredMap } from '../../storage/stored-map';
import { WriteRetries } from '../../storage/write-retries';
import { listingKeyOf, listingsFormat } from '../listings';
import { openWorkspacesFormat, partsOfOpenWorkspaces } from '../open-workspaces';
import { readEntryFiles, type EntryFile } from './agent-entries';
import { judge } from './judge';
import type { KnownServer, Meaning } from './meaning';
import { meaningsOf, type NamedServer } from './meanings';
import { readHookEvent, type HookEvent, type HookVerdict } from './protocol';
import { recordEnd, recordStart } from './record';

/** Claude Code's `cwd` follows each `cd`, so the folder in which the agent started counts too. */
function foldersOf({ cwd }: HookEvent, { env }: Machine): string[] {
  const started = env.CLAUDE_PROJECT_DIR;
  const folders = [started !== undefined && isAbsolute(started) ? started : undefined, cwd];
  const named = folders.filter((folder) => folder !== undefined).map((folder) => resolve(folder));
  return named.length > 0 ? [...new Set(named)] : [process.cwd()];
}

/** The same JSON with each number that JavaScript would round as a string, which rules compare digit by digit. */
function quoteLongNumbers(json: string): string {
  let [result, position] = ['', 0];
  for (const [start, end] of longNumbersIn(json)) {
    result += `${json.slice(position, start)}"${json.slice(start, end)}"`;
    position = end;
  }
  return result + json.slice(position);
}

function argumentsOf(
  { input }: HookEvent,
  payload: string,
): { args: JsonObject | undefined; hasLongNumbers: boolean } {
  const isText = typeof input === 'string';
  const json = isText ? input.trim() || '{}' : payload;
  const exact = quoteLongNumbers(json);
  const args = isText
    ? parseJson(exact)
    : ((exact === json ? input : readHookEvent(parseJson(exact))?.input) ?? {});
  return { args: isObject(args) ? args : undefined, hasLongNumbers: exact !== json };
}

function serversIn(files: readonly EntryFile[], state: SharedState): KnownServer[] {
  const listings = state.open(listingsFormat).all;
  return files.flatMap(({ definitions, readers }) =>
    definitions.map((definition) => {
      const key = listingKeyOf(definition);
      const listing = listings.map((file) => file.get(key)).find(Boolean);
      return { name: definition.name, definition, readers, listing };
    }),
  );
}

function serversNamedIn({ rules, exposures, config }: RuleBook): NamedServer[] {
  const inRules = rules.flatMap(({ list, names }) => {
    const [, name, tool = ''] = /^mcp__([^*]+?)(?:__(.*)|$)/.exec(names) ?? [];
    return list === 'allow' || name === undefined ? [] : { name, isWhole: /^\**$/.test(tool) };
  });
  const whole = new Set([
    ...inRules.filter(({ isWhole }) => isWhole).map(({ name }) => name),
    ...exposures.map(({ server }) => server),
    ...config.claude.flatMap(({ deniedServers }) =>
      deniedServers.flatMap((each) => (each.kind === 'name' ? each.name : [])),
    ),
  ]);
  const names = new Set([...inRules.map(({ name }) => name), ...whole]);
  return [...names].map((name) => ({ name, isPartlyRestricted: !whole.has(name) }));
}

/** A name without a meaning is the gateway's, or else may be Copilot's for a tool whose entry or rule is out of sight. */
function mayBeOutOfSight({ toolName }: HookEvent, meanings: readonly Meaning[]): boolean {
  return meanings.length === 0 && !/^(?:mcp_|patchbay-)/.test(toolName);
}

/** The entry that cannot be read may limit the tools, or be a server that is denied by its command. */
function unreadableEntries(
  event: HookEvent,
  meanings: readonly Meaning[],
  files: readonly EntryFile[],
  folders: readonly string[],
): string | undefined {
  if (meanings.some(({ server, isUnconfirmed }) => server.definition && !isUnconfirmed)) return undefined;
  const inUse = meanings.map(({ dialect }) => dialect.id);
  if (mayBeOutOfSight(event, meanings)) inUse.push('copilot');
  const file = files.find(
    ({ fault, readers }) => fault !== undefined && readers.some((id) => inUse.includes(id)),
  );
  return (
    file &&
    `${labelOf(file.source, folders)} cannot be read, so Patchbay cannot check this call. ${file.fault ?? ''}`
  );
}

/**
 * Decides an agent's call to its own copy of a server, or notes how one ended. It reads files, and starts nothing.
 * Undefined leaves the call to the agent. `payload` is the event's JSON text.
 */
export async function handleHookEvent(
  event: HookEvent,
  payload: string,
  machine: Machine,
): Promise<HookVerdict | undefined> {
  const own = foldersOf(event, machine);
  let workspace: Workspace = {
    folders: own,
    trusted: true,
    readsEditorRules: true,
    readsOnlyRules: true,
    settings: [],
  };
  const host = { ...machine, workspace: () => workspace };
  const retries = new WriteRetries({});
  const state = new SharedState(host, retries);
  const { placement } = state;
  if (event.kind !== 'before') {
    recordEnd(event, placement);
    return undefined;
  }

  const open = partsOfOpenWorkspaces(state.open(openWorkspacesFormat));
  workspace = { ...workspace, folders: [...new Set([...own, ...open.folders])], settings: open.settings };
  const noPrivateFiles = new StoredMap<string>(undefined, { isItem: (value) => typeof value === 'string' });
  const config = new ConfigStore(
    host,
    noPrivateFiles,
    new PrivateRules(state),
    () => placement.stateFolder,
    retries,
  );
  await config.load();
  await config.settle();
  const files = readEntryFiles(workspace.folders, machine);

  const book = new RuleBook(config.current, machine, () => placement.protectedFolders);
  const meanings = meaningsOf(event, serversIn(files, state), serversNamedIn(book));
  const { args, hasLongNumbers } = argumentsOf(event, payload);
  const judgement = judge(meanings, { name: event.toolName, args }, book, machine);
  const doubt =
    (judgement || mayBeOutOfSight(event, meanings) ? unreadableRules(config.current)?.reason : undefined) ??
    unreadableEntries(event, meanings, files, workspace.folders) ??
    (judgement && !args ? 'Its arguments are not a JSON object, so Patchbay cannot check them.' : undefined);
  const restriction =
    judgement?.restriction ?? (doubt === undefined ? undefined : { verdict: 'ask', reason: doubt });
  const definitions = files.flatMap((file) => file.definitions);
  if (judgement)
    recordStart(event, placement, {
      judgement: { ...judgement, restriction },
      args,
      hasLongNumbers,
      definitions,
      env: machine.env,
    });
  return restriction;
}
