import { placesOf, type Definition } from '../config/definition';
import { destinationOf, textsOf, type Entry } from '../config/entry';
import { normaliseName } from '../config/names';
import { findVariables } from '../config/variables';
import { isObject, type JsonObject } from '../json';
import type { Patchbay } from '../patchbay';
import { reaches } from '../policy/reach';
import { labelOf } from '../policy/rules';
import { maskEntry } from '../secrets/mask';
import { originOf } from './variable-origin';

/** A line break in a value must not pass for a line of ours. */
const shown = (text: string): string => (/[\r\n]/.test(text) ? JSON.stringify(text) : text);

function whatRuns(entry: Entry, folder: string): string[] {
  const pairs = (label: string, values: Record<string, string>, sign: string): string[] =>
    Object.entries(values).map(([name, value]) => `${label}: ${shown(name)}${sign}${shown(value)}`);
  const optional = (label: string, value: string | undefined): string[] =>
    value === undefined ? [] : [`${label}: ${shown(value)}`];
  if (entry.type === 'stdio') {
    return [
      `Runs: ${destinationOf(entry)}`,
      `In: ${shown(entry.cwd ?? folder)}`,
      ...pairs('With', entry.env, '='),
      ...optional('With the variables in', entry.envFile),
    ];
  }
  return [
    `Connects to: ${shown(entry.url)}`,
    ...pairs('Sends', entry.headers, ': '),
    ...optional('Runs in a shell, for its headers', entry.headersHelper),
    ...optional('Signs in at', entry.oauth?.authServerMetadataUrl),
    ...optional('Asks for the scopes', entry.oauth?.scopes),
  ];
}

function whereVariablesGo(definition: Definition, entry: Entry, bay: Patchbay): string[] {
  const lines = textsOf(entry).flatMap(({ text, path: [field, key] }) =>
    findVariables(text).map((variable) => {
      const place = typeof key === 'string' ? `${String(field)}.${key}` : String(field);
      return shown(`\${${variable.name}} in ${place} ${originOf(variable, definition, bay)}.`);
    }),
  );
  return [...new Set(lines)];
}

function inheritedRules({ name, source }: Definition, { policy }: Patchbay): string[] {
  const prefixes = [name, normaliseName(name)].map((spelling) => `mcp__${spelling}__`);
  return policy.rules
    .filter(
      (rule) =>
        rule.list === 'allow' &&
        reaches(rule, source) &&
        prefixes.some((prefix) => `${rule.names}__`.startsWith(prefix)),
    )
    .map(({ text, origin }) => shown(`Runs unasked: ${text}, allowed in ${origin.label}`));
}

function fieldsOf(entry: JsonObject): string[] {
  return Object.entries(entry).flatMap(([field, value]) =>
    isObject(value)
      ? Object.entries(value).map(([key, item]) => `${field}.${shown(key)}: ${JSON.stringify(item)}`)
      : `${field}: ${JSON.stringify(value)}`,
  );
}

function changesOf(definition: Definition, entry: Entry, { approvals }: Patchbay): string[] {
  const earlier = approvals.earlier(definition);
  if (!earlier) return [];
  const before = fieldsOf(earlier.entry);
  const now = fieldsOf({ ...maskEntry(entry) });
  const lines = [
    ...before.filter((line) => !now.includes(line)).map((line) => `− ${line}`),
    ...now.filter((line) => !before.includes(line)).map((line) => `+ ${line}`),
  ];
  return ['', 'Changed since you approved it:', ...(lines.length > 0 ? lines : ['The value of a secret.'])];
}

/** All that approving an entry agrees to. It is not masked, since a mask could cover what the user would object to. */
export function describeEntry(definition: Definition, bay: Patchbay): string {
  const { name, source, entry } = definition;
  const { folders } = bay.config.current.workspace;
  const heading = shown(`${name}, in ${labelOf(source, folders)}`);
  if (!entry) return `${heading}\nIts entry cannot be loaded.`;
  return [
    heading,
    ...whatRuns(entry, placesOf(source, folders, bay.host.home).folder),
    ...whereVariablesGo(definition, entry, bay),
    ...inheritedRules(definition, bay),
    ...changesOf(definition, entry, bay),
  ].join('\n');
}
