// An entry's `sandboxEnabled` and `sandbox`. Whatever may have been meant to turn the sandbox on is never passed over.
import { editFix, quoted, type Fix } from '../../lint/problem';
import { renameKey } from '../jsonc/node-edits';
import { kindOf, type JsonNode, type ObjectNode, type Property } from '../jsonc/nodes';
import { inSteps, replace, type Span, type TextEdit } from '../jsonc/text';
import { dropIfEmpty, pathTo, setValue } from './edits';
import { sandboxFields } from './fields';
import type { EntryFields } from './nested-transport';
import type { ParseContext } from './parse-context';
import { SandboxReader, sandboxKeyOf, type SandboxItem } from './read-sandbox-lists';
import { fold, nearest } from './spelling';

/** What one entry, or the root of a file, says about the sandbox. */
export interface ParsedSandbox {
  isOn: boolean;
  /** The key that turns it on, or else the one that holds its lists. */
  key: Span;
  items: readonly SandboxItem[];
}

/** `true` and `"true"`. Undefined for what is neither true nor false. */
function booleanOf(node: JsonNode | undefined): boolean | undefined {
  const written = node && 'value' in node ? String(node.value).toLowerCase() : undefined;
  return written === 'true' ? true : written === 'false' ? false : undefined;
}

const saysNo = (node: JsonNode): boolean =>
  'value' in node && /^(?:false|null|0|no?|off|none|disabled?|)$/i.test(String(node.value));

const saysYes = (node: JsonNode): boolean =>
  'value' in node && /^(?:true|1|y|yes|on|enabled?)$/i.test(String(node.value));

function readSwitch({ value }: Property, context: ParseContext): boolean {
  const isOn = !saysNo(value);
  if (value.type === 'literal' && typeof value.value === 'boolean') return isOn;
  context.report({
    code: 'value.type',
    severity: isOn && booleanOf(value) === undefined ? 'error' : 'warning',
    message: `"sandboxEnabled" must be true or false, not ${kindOf(value)}.`,
    at: value,
    fixes: () => ('members' in value ? [] : [editFix(`Change to ${isOn}`, [replace(value, String(isOn))])]),
  });
  return isOn;
}

/** Other clients write `"sandbox": true`, or `"enabled": true` inside it. */
function innerSwitchOf(sandbox: Property | undefined): Property | undefined {
  if (sandbox?.value.type !== 'object')
    return sandbox && (saysYes(sandbox.value) || saysNo(sandbox.value)) ? sandbox : undefined;
  return sandbox.value.members.findLast(
    ({ key, value }) =>
      nearest(key.value, ['enabled', 'sandboxEnabled']) && (saysYes(value) || saysNo(value)),
  );
}

/** `own` is the entry's `sandboxEnabled`, which has the last word. */
function readInnerSwitch(
  entry: ObjectNode,
  sandbox: Property,
  inner: Property,
  own: boolean | undefined,
  context: ParseContext,
): boolean {
  const isOn = own ?? saysYes(inner.value);
  const { text } = context;
  const steps = (): ((current: string) => TextEdit[])[] => [
    (current) => setValue(current, pathTo(text, inner), undefined),
    (current) => dropIfEmpty(current, pathTo(text, sandbox)),
    (current) =>
      own === undefined ? setValue(current, [...pathTo(text, entry), 'sandboxEnabled'], isOn) : [],
  ];
  const name = quoted(inner.key.value);
  const message =
    own === undefined
      ? `${name} is read as "sandboxEnabled": ${isOn}, which is how VS Code spells it. Write that in the entry.`
      : `${name} has no effect, since "sandboxEnabled" decides whether the sandbox is on. Remove it.`;
  context.warn(own === undefined ? 'key.misspelt' : 'key.ignored', inner.key, message, () => [
    editFix(own === undefined ? 'Change to "sandboxEnabled"' : `Remove ${name}`, inSteps(text, steps())),
  ]);
  return isOn;
}

function isAboutSandbox(key: string): boolean {
  if (/^(?:no|disable|skip|un|without|danger)|disabled?$|off$/.test(fold(key))) return false;
  return fold(key).includes('sandbox') || nearest(key, sandboxFields) !== undefined;
}

/** Takes the keys that pass the test away from those that are yet to be reported as typos or as unused. */
function takeStrays({ typos, unused }: EntryFields, test: (property: Property) => boolean): Property[] {
  const taken = [...typos.values(), ...unused.keys()].filter(test);
  for (const [field, property] of typos) if (taken.includes(property)) typos.delete(field);
  for (const property of taken) unused.delete(property);
  return taken;
}

function failStray(stray: Property, meant: string, fields: EntryFields, context: ParseContext): void {
  const message = `${quoted(stray.key.value)} is not a known key, and may be meant to confine the server. Did you mean "${meant}"?`;
  context.fail('key.misspelt', stray.key, message, (): Fix[] =>
    fields.found.has(meant)
      ? context.removal(fields.parentOf(stray), stray)()
      : [editFix(`Change to "${meant}"`, [renameKey(stray, meant)])],
  );
}

/** Undefined for an entry that says nothing of a sandbox. Call it before the entry's typos are reported. */
export function readSandbox(
  entry: ObjectNode,
  fields: EntryFields,
  context: ParseContext,
): ParsedSandbox | undefined {
  const [enabled, sandbox] = [fields.found.get('sandboxEnabled'), fields.found.get('sandbox')];
  if (!enabled && !sandbox && fields.typos.size + fields.unused.size === 0) return undefined;
  const own = enabled && readSwitch(enabled, context);
  const inner = innerSwitchOf(sandbox);
  const isOn = (sandbox && inner ? readInnerSwitch(entry, sandbox, inner, own, context) : own) ?? false;

  const mayConfine = (property: Property): boolean => {
    const { key, value } = property;
    if (!isAboutSandbox(key.value)) return false;
    if (isOn) return value.type === 'object';
    const isTypo = fields.typos.get('sandboxEnabled') === property;
    return !enabled && (isTypo ? !saysNo(value) : saysYes(innerSwitchOf(property)?.value ?? value));
  };
  for (const stray of takeStrays(fields, mayConfine))
    failStray(stray, stray.value.type === 'object' ? 'sandbox' : 'sandboxEnabled', fields, context);

  const beside = takeStrays(fields, ({ key }) => isOn && sandboxKeyOf(key.value) !== undefined);
  const { text } = context;
  const reader = new SandboxReader(context, isOn, (value) =>
    inSteps(text, [
      ...beside.map((stray) => (current: string) => setValue(current, pathTo(text, stray), undefined)),
      (current) =>
        setValue(current, sandbox ? pathTo(text, sandbox) : [...pathTo(text, entry), 'sandbox'], value),
      // The new value has no switch inside it.
      (current) =>
        inner && !enabled ? setValue(current, [...pathTo(text, entry), 'sandboxEnabled'], isOn) : [],
    ]),
  );
  if (sandbox && sandbox !== inner) reader.readValue(fields.parentOf(sandbox), sandbox, inner);
  for (const stray of beside) reader.readMember(fields.parentOf(stray), stray, 'entry');
  const key = (isOn ? (enabled ?? inner) : sandbox)?.key;
  return key && { isOn, key, items: reader.items };
}
