import { mapTexts, textsOf, type Entry } from '../config/entries/entry';
import { commentKey } from '../config/entries/entry-text';
import { gatewayName } from '../config/entries/names';
import { parseConfig, type ConfigDocument } from '../config/entries/parse';
import { sandboxKeyOf } from '../config/entries/read-sandbox-lists';
import type { Span } from '../config/jsonc/text';
import type { JsonObject } from '../json';
import { findSecrets } from '../lint/find-secrets';
import { quoted, type Problem } from '../lint/problem';
import { isPlaceholder } from '../secrets/placeholders';
import { inputsOf, noteOn, remarkOn, withInputsAsVariables, type DraftInput } from './inputs';
import { portableValue } from './portable';
import { suggestName } from './suggest-name';

/** A server that is about to be added. */
export interface Draft {
  name: string;
  /** The name that the input gave the server, if any. */
  givenName?: string;
  /** The entry in its portable form. */
  value: JsonObject;
  scope?: 'local' | 'project' | 'user';
  inputs: DraftInput[];
  /** What was dropped or changed, and what still needs the user. */
  notes: string[];
}

export interface Drafts {
  drafts: Draft[];
  /** Why a server, or the whole input, gave no draft. */
  faults: string[];
}

export function draftFailure(fault: string): Drafts {
  return { drafts: [], faults: [fault] };
}

/** Joins the drafts of one input, and makes their names unique. */
export function combine(parts: readonly Drafts[]): Drafts {
  const drafts = parts.flatMap((part) => part.drafts);
  // When names collide, a draft whose name is unchanged from the input keeps it, and the others are renamed.
  const owners = new Map<string, Draft>();
  for (const draft of [...drafts.filter(({ givenName, name }) => givenName === name), ...drafts])
    if (!owners.has(draft.name) && draft.name !== gatewayName) owners.set(draft.name, draft);
  const counts = new Map<string, number>();
  const named = drafts.map((draft) => {
    if (owners.get(draft.name) === draft) return draft;
    let count = counts.get(draft.name) ?? 2;
    while (owners.has(`${draft.name}-${count}`)) count++;
    counts.set(draft.name, count + 1);
    const note = `It was named ${quoted(draft.givenName ?? draft.name)}, and ${quoted(draft.name)} is taken.`;
    return { ...draft, name: `${draft.name}-${count}`, notes: [...draft.notes, note] };
  });
  return { drafts: named, faults: parts.flatMap((part) => part.faults) };
}

export interface DraftContext {
  name?: string;
  scope?: Draft['scope'];
  /** The `inputs` of the file that holds the entry. */
  declaredInputs?: unknown;
  /** The `sandbox` of that file as it is written, with its key. A file may have it in several spellings. */
  fileSandbox?: readonly string[];
  /** Whether the entry's client takes `$NAME` for a variable, as Copilot does. */
  hasBareVariables?: boolean;
}

function withBraces(entry: Entry): Entry {
  return mapTexts(entry, (text) => text.replace(/\$([A-Z_][A-Z0-9_]+)\b/g, '${$1}'));
}

/** Drafts a server from the JSON text of one entry in any client's form. */
export function draftFromJson(
  json: string,
  { name: givenName, scope, declaredInputs, fileSandbox = [], hasBareVariables }: DraftContext = {},
): Drafts {
  const members = [`"mcpServers":{"entry":${json}\n}`, ...fileSandbox];
  const document = parseConfig(`{${members.join(',')}}`, {
    format: 'mcp-json',
    pointer: ['mcpServers'],
  });
  const [parsed] = document.entries;
  if (!parsed?.entry) {
    const cause = (parsed?.fault ?? 'The entry is not valid JSON. Check its quotes and commas.').replace(
      /^"entry"/,
      'The entry',
    );
    return draftFailure(givenName === undefined ? cause : `${quoted(givenName)}: ${cause}`);
  }

  const entry = hasBareVariables ? withBraces(parsed.entry) : parsed.entry;
  const name = givenName?.trim() ? givenName.replace(/_{2,}/g, '_') : suggestName(entry);
  const inputs = inputsOf(entry, name, declaredInputs);
  const value = portableValue(withInputsAsVariables(entry, inputs), name);
  const inputNotes = inputs.map((input) => noteOn(input, declaredInputs !== undefined));
  const notes = [...droppedKeys(document), ...inputNotes, ...variableNotes(entry), ...valueNotes(entry)];
  if (entry.type === 'auto') notes.push(`The entry named no type, so "${String(value.type)}" is assumed.`);
  for (const field of ['cwd', 'envFile', 'disabled', 'tools', 'excludeTools'])
    if (field in value) notes.push(`"${field}" works here, but Claude Code ignores it.`);
  if (value.sandboxEnabled)
    notes.push(
      'The sandbox holds here. Claude Code and Copilot run their own copies outside it, until they are connected.',
    );
  const timeout = parsed.fields.get('timeout')?.value;
  if (
    timeout?.type === 'literal' &&
    typeof timeout.value === 'number' &&
    timeout.value >= 1 &&
    timeout.value < 1000
  ) {
    value.timeout = Math.round(timeout.value * 1000);
    notes.push(`"timeout" was read as ${timeout.value} seconds, and is now in milliseconds.`);
  }
  if (parsed.description !== undefined) value.description = parsed.description;
  const remarks = inputs.flatMap((input) => remarkOn(input) ?? []);
  if (remarks.length > 0) value[commentKey] = remarks;

  if (givenName?.includes('__')) notes.push('A server\'s name cannot hold "__", so it was shortened.');
  return {
    drafts: [{ name, givenName, value, ...(scope && { scope }), inputs, notes: [...new Set(notes)] }],
    faults: [],
  };
}

export function draftFromValue(value: JsonObject, name?: string, scope?: Draft['scope']): Drafts {
  return draftFromJson(JSON.stringify(value), { name, scope });
}

function droppedKeys({ text, problems, entries, sandbox }: ConfigDocument): string[] {
  const { fields, sandbox: own } = entries[0] ?? {};
  const readKeys = [...[...(fields?.values() ?? [])].map(({ key }) => key), own?.key, sandbox?.key];
  const keyAt = ({ offset, length }: Span): string => text.slice(offset + 1, offset + length - 1);
  const isDropped = ({ code, span }: Problem): boolean =>
    code === 'key.misspelt'
      ? !readKeys.some((key) => key?.offset === span.offset) && sandboxKeyOf(keyAt(span)) === undefined
      : ['key.unknown', 'key.ignored', 'key.other-transport'].includes(code);
  return problems
    .filter((problem) => (problem.server !== undefined || own?.isOn) && isDropped(problem))
    .map(({ span }) => `${quoted(keyAt(span))} was dropped, since it has no effect here.`);
}

function variableNotes(entry: Entry): string[] {
  return textsOf(entry).flatMap(({ text }) =>
    [...text.matchAll(/\$\{(?:(?:command|config|workspaceFolder):[^{}]*|workspaceFolderBasename)\}/g)].map(
      ([variable]) => `${quoted(variable)} has no portable form. Replace it with its value.`,
    ),
  );
}

function valueNotes(entry: Entry): string[] {
  const texts = textsOf(entry);
  return texts.flatMap(({ text, path: [field, step] }, index) => {
    const label = typeof step === 'string' ? step : undefined;
    const place = quoted(label ?? String(field));
    if (isPlaceholder(text)) return `${place} holds a placeholder. Put in the real value.`;
    const previous = field === 'args' ? texts[index - 1]?.text : undefined;
    const hasSecret = findSecrets({ text, label, previous }).length > 0;
    return hasSecret ? `${place} holds a secret. Keep it out of a file that others can read.` : [];
  });
}
