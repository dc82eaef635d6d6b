import { editFix, quoted } from '../../lint/problem';
import { renameKey } from '../jsonc/node-edits';
import type { ObjectNode, Property } from '../jsonc/nodes';
import type { ParseContext } from './parse-context';
import { isRemark } from './server-map';
import { fold, nearest } from './spelling';

/** The keys that one kind of object can have. */
export interface Vocabulary {
  fields: readonly string[];
  /** Other clients' names for a field, normalised by `fold`. */
  aliases: ReadonlyMap<string, string>;
}

export const sandboxFields = ['sandboxEnabled', 'sandbox'];
export const stdioFields = ['command', 'args', 'env', 'cwd', 'envFile', ...sandboxFields];
export const remoteFields = [
  'url',
  'headers',
  'headersHelper',
  'oauth',
  'oauthClientId',
  'oauthScopes',
  'auth',
];
const optionFields = ['timeout', 'alwaysLoad', 'disabled', 'tools', 'excludeTools'];

export const entryVocabulary: Vocabulary = {
  fields: ['type', ...stdioFields, ...remoteFields, ...optionFields],
  aliases: new Map([
    ['serverurl', 'url'],
    ['httpurl', 'url'],
    ['transport', 'type'],
    ['transporttype', 'type'],
    ['cmd', 'command'],
    ['arguments', 'args'],
    ['environment', 'env'],
    ['workingdirectory', 'cwd'],
  ]),
};

export const oauthVocabulary: Vocabulary = {
  fields: ['clientId', 'callbackPort', 'authServerMetadataUrl', 'scopes'],
  aliases: new Map([['scope', 'scopes']]),
};

/** Keys that only describe a server, so nobody expects an effect. */
const labels = new Set(
  'description name displayName title note notes version gallery icon homepage documentation docs category tags'.split(
    ' ',
  ),
);

const useRules = 'Use permission rules instead.';

/** Keys that work only in other clients, each with the advice to give. */
const foreignKeys = new Map([
  ['autoApprove', useRules],
  ['alwaysAllow', useRules],
  ['trust', useRules],
  ['allowedTools', useRules],
  ['disabledTools', useRules],
  ['includeTools', useRules],
  ['enabled', 'Turn the server off in the server list instead.'],
  ['clientSecret', 'A client secret never belongs in this file.'],
]);

/** Keys that only Copilot acts on. */
const copilotKeys = new Set([
  'deferTools',
  'disableSecretMasking',
  'disableToolCache',
  'events',
  'filterMapping',
  'headersRefreshTtlMs',
  'isDefaultServer',
  'notifications',
  'oauthGrantType',
  'oauthPublicClient',
  'oidc',
  'safeForTelemetry',
  'slowConnectionThresholdMs',
]);

export interface Fields {
  /** By their portable names. */
  found: Map<string, Property>;
  /** The keys that look like typos, by the field that each was meant to be. */
  typos: Map<string, Property>;
  /** The other keys that have no effect, each with the object that holds it. */
  unused: Map<Property, ObjectNode>;
}

/** Classifies an object's keys. The caller reports those that are not read, since it knows which fields are required. */
export function readFields(
  node: ObjectNode,
  { fields, aliases }: Vocabulary,
  context: ParseContext,
  except?: Property,
): Fields {
  const found = new Map<string, Property>();
  const typos = new Map<string, Property>();
  const unused = new Map<Property, ObjectNode>();
  const others: Property[] = [];
  for (const property of context.propertiesOf(node)) {
    const { value: key } = property.key;
    if (fields.includes(key)) found.set(key, property);
    else if (!labels.has(key) && property !== except) others.push(property);
  }
  for (const property of others) {
    const { value: key } = property.key;
    if (isRemark(key)) continue;
    const folded = fold(key);
    const spelt = aliases.get(folded) ?? fields.find((field) => fold(field) === folded);
    const near = spelt ?? (foreignKeys.has(key) || copilotKeys.has(key) ? undefined : nearest(key, fields));
    if (near === undefined || found.has(near) || typos.has(near)) unused.set(property, node);
    else if (spelt === undefined) typos.set(near, property);
    else {
      found.set(spelt, property);
      const who = sandboxFields.includes(spelt) ? 'VS Code does' : 'Claude Code and Copilot do';
      const message = `${who} not know ${quoted(key)}. Write "${spelt}".`;
      context.unportable('key.misspelt', property.key, message, () => [
        editFix(`Change to "${spelt}"`, [renameKey(property, spelt)]),
      ]);
    }
  }
  return { found, typos, unused };
}

export function reportUnread({ typos, unused }: Fields, context: ParseContext, needed?: string): void {
  for (const [property, parent] of unused) reportUnused(parent, property, context);
  for (const [field, property] of typos) {
    context.report({
      code: 'key.misspelt',
      severity: field === needed ? 'error' : 'warning',
      message: `${quoted(property.key.value)} is not a known key. Did you mean "${field}"?`,
      at: property.key,
      fixes: () => [editFix(`Change to "${field}"`, [renameKey(property, field)])],
    });
  }
}

export function reportCopilotOnly({ key }: Property, context: ParseContext): void {
  const message = `Only Copilot acts on ${quoted(key.value)}. Patchbay and Claude Code ignore it.`;
  context.report({ code: 'key.ignored', severity: 'hint', message, at: key });
}

function reportUnused(parent: ObjectNode, property: Property, context: ParseContext): void {
  const { key, value } = property;
  if (copilotKeys.has(key.value)) {
    reportCopilotOnly(property, context);
    return;
  }
  const advice = foreignKeys.get(key.value);
  const asksNothing =
    (value.type === 'array' && value.members.length === 0) ||
    (key.value === 'enabled' && value.type === 'literal' && value.value === true);
  if (advice !== undefined && asksNothing) return;
  context.report({
    code: advice === undefined ? 'key.unknown' : 'key.ignored',
    severity: advice === undefined ? 'hint' : key.value === 'clientSecret' ? 'warning' : 'information',
    message: `${quoted(key.value)} has no effect here, in Claude Code or in Copilot. ${advice ?? 'It can be removed.'}`,
    at: key,
    fixes: context.removal(parent, property),
  });
}
