import { entryKey, placesOf, type Definition } from '../config/entries/definition';
import { destinationOf, oauthOf, textsOf, type Entry } from '../config/entries/entry';
import { normaliseName } from '../config/entries/names';
import { allVariables } from '../config/entries/variables';
import { confinementOf } from '../confinement/confinement';
import { reaches } from '../permissions/rule-scope';
import { labelOf } from '../permissions/rules';
import { maskEntry } from '../secrets/mask';
import { displacedBy } from '../servers/definitions-in-use';
import type { Patchbay } from '../service/patchbay';
import { quoteLineBreaks } from '../text';
import { describeConfinement } from './describe-confinement';
import { entryChanges } from './entry-changes';
import { originOf } from './variable-origin';

type Needs = Pick<Patchbay, 'approvals' | 'config' | 'host' | 'permissions' | 'values'>;

function whatRuns(entry: Entry, folder: string): string[] {
  const pairs = (label: string, values: Record<string, string>, sign: string): string[] =>
    Object.entries(values).map(
      ([name, value]) => `${label}: ${quoteLineBreaks(name)}${sign}${quoteLineBreaks(value)}`,
    );
  const optional = (label: string, value: string | undefined): string[] =>
    value === undefined ? [] : [`${label}: ${quoteLineBreaks(value)}`];
  if (entry.type === 'stdio') {
    return [
      `Runs: ${destinationOf(entry)}`,
      `In: ${quoteLineBreaks(entry.cwd ?? folder)}`,
      ...pairs('With', entry.env, '='),
      ...optional('With the variables in', entry.envFile),
    ];
  }
  return [
    `Connects to: ${quoteLineBreaks(entry.url)}`,
    ...pairs('Sends', entry.headers, ': '),
    ...optional('Runs in a shell, for its headers', entry.headersHelper),
    ...optional('Signs in at', entry.oauth?.authServerMetadataUrl),
    ...optional('Asks for the scopes', oauthOf(entry)?.scopes),
  ];
}

function whereVariablesGo(definition: Definition, entry: Entry, patchbay: Needs): string[] {
  const lines = textsOf(entry).flatMap(({ text, path: [field, key] }) =>
    allVariables(text).map((variable) => {
      const place = typeof key === 'string' ? `${String(field)}.${key}` : String(field);
      return quoteLineBreaks(`\${${variable.name}} in ${place} ${originOf(variable, definition, patchbay)}.`);
    }),
  );
  return [...new Set(lines)];
}

function inheritedRules({ name, source }: Definition, { permissions }: Needs): string[] {
  const prefixes = [name, normaliseName(name)].map((spelling) => `mcp__${spelling}__`);
  return permissions.rules
    .filter(
      (rule) =>
        rule.list === 'allow' &&
        reaches(rule, source) &&
        prefixes.some((prefix) => `${rule.names}__`.startsWith(prefix)),
    )
    .map(({ text, origin }) => quoteLineBreaks(`Runs unasked: ${text}, allowed in ${origin.label}`));
}

function displacement(definition: Definition, { config: { current } }: Needs): string[] {
  const whole = current.definitions.find((each) => entryKey(each) === entryKey(definition));
  const [own] = whole ? displacedBy(whole, current) : [];
  return own ? [quoteLineBreaks(`Takes the place of your own server ${own.name} here.`)] : [];
}

function headingOf({ name, source }: Definition, { config }: Needs): string {
  return quoteLineBreaks(`${name}, in ${labelOf(source, config.current.workspace.folders)}`);
}

function changesOf(definition: Definition, { approvals }: Needs): string[] {
  const earlier = approvals.earlier(definition);
  const edits = earlier && definition.entry ? entryChanges(earlier, definition.entry) : [];
  return [...approvals.widenings(definition), ...edits].map(quoteLineBreaks);
}

/**
 * What the repository wrote is not masked, since a mask could hide the very text that the user would object to. An
 * `envFile` holds the user's own secrets.
 */
function detailsOf(definition: Definition, patchbay: Needs): string[] {
  const { source, entry } = definition;
  if (!entry) return ['Its entry cannot be loaded.'];
  return [
    ...whatRuns(
      entry,
      placesOf(source, patchbay.config.current.workspace.folders, patchbay.host.home).folder,
    ),
    ...describeConfinement(confinementOf(definition, patchbay.config.current, patchbay.host)).map(
      quoteLineBreaks,
    ),
    ...Object.entries(entry.repositoryEnv ?? {}).map(
      ([name, value]) => `The repository's settings set: ${quoteLineBreaks(name)}=${quoteLineBreaks(value)}`,
    ),
    ...Object.entries(maskEntry(entry).envFileValues ?? {}).map(
      ([name, value]) => `Its "envFile" sets: ${quoteLineBreaks(name)}=${quoteLineBreaks(value)}`,
    ),
    ...whereVariablesGo(definition, entry, patchbay),
    ...displacement(definition, patchbay),
    ...inheritedRules(definition, patchbay),
  ];
}

/**
 * Everything that the user agrees to by approving the entries. Changes come first, so that a dialog cannot cut
 * them off.
 */
export function describeEntries(definitions: readonly Definition[], patchbay: Needs): string {
  const changes = definitions.flatMap((definition) => {
    const lines = changesOf(definition, patchbay);
    const subject = definitions.length > 1 ? quoteLineBreaks(definition.name) : 'it';
    return lines.length > 0 ? [[`Changed since you approved ${subject}:`, ...lines]] : [];
  });
  const details = definitions.map((definition) => [
    headingOf(definition, patchbay),
    ...detailsOf(definition, patchbay),
  ]);
  return [...changes, ...details].map((lines) => lines.join('\n')).join('\n\n');
}
