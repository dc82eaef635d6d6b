// VS Code keeps one `sandbox` at the root of its file, for all the entries that have `sandboxEnabled`.
import { editFix, quoted } from '../../lint/problem';
import { renameKey } from '../jsonc/node-edits';
import { propertyOf, type JsonNode, type Property } from '../jsonc/nodes';
import { setValue } from './edits';
import type { ParseContext } from './parse-context';
import type { ParsedSandbox } from './read-sandbox';
import { SandboxReader } from './read-sandbox-lists';
import { looksLikeServer } from './server-map';
import { nearest } from './spelling';

/** Whether a key at the root is about the sandbox, however it is spelt. A server may be called "sandbox" too. */
export function isFileSandbox({ key, value }: Property): boolean {
  return nearest(key.value, ['sandbox', 'sandboxEnabled']) !== undefined && !looksLikeServer(value);
}

/** `isOn` says whether any entry turns the sandbox on. The context's fault then keeps those entries from loading. */
export function readFileSandbox(
  root: JsonNode | undefined,
  isOn: boolean,
  context: ParseContext,
): ParsedSandbox | undefined {
  if (root?.type !== 'object') return undefined;
  const written = root.members.filter(
    (member) => isFileSandbox(member) && propertyOf(root, member.key.value) === member,
  );
  const parts = written.flatMap((property) => {
    const { key, value } = property;
    if (value.type !== 'object' && value.type !== 'array') {
      const message = `${quoted(key.value)} has no effect here. Write "sandboxEnabled": true in each entry that is to run in a sandbox.`;
      context.warn('key.ignored', key, message, context.removal(root, property));
      return [];
    }
    if (key.value !== 'sandbox') {
      const message = `${quoted(key.value)} is read as "sandbox", which is how VS Code spells it. Write that.`;
      context.warn('key.misspelt', key, message, () =>
        propertyOf(root, 'sandbox') ? [] : [editFix('Change to "sandbox"', [renameKey(property, 'sandbox')])],
      );
    }
    const reader = new SandboxReader(context, isOn, (lists) => setValue(context.text, [key.value], lists));
    reader.readValue(root, property);
    return { key, items: reader.items };
  });
  const [first] = parts;
  return first && { isOn, key: first.key, items: parts.flatMap(({ items }) => items) };
}
