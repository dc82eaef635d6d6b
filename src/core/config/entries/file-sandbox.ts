// VS Code keeps one `sandbox` at the root of its file, for all the entries that have `sandboxEnabled`.
import { editFix, quoted, type Fix } from '../../lint/problem';
import { renameKey } from '../jsonc/node-edits';
import { propertyOf, valueOf, type JsonNode, type ObjectNode, type Property } from '../jsonc/nodes';
import { inSteps } from '../jsonc/text';
import { pathTo, setValue } from './edits';
import { sandboxFields } from './fields';
import type { ParseContext } from './parse-context';
import type { ParsedSandbox } from './read-sandbox';
import { SandboxReader, sandboxKeyOf } from './read-sandbox-lists';
import { looksLikeServer } from './server-map';
import { nearest } from './spelling';

/**
 * Whether a key is about the file's sandbox, however it is spelt. A server may be called "sandbox" too, so among the
 * servers, where a misplaced brace puts it, only what it holds can tell.
 */
export function isFileSandbox({ key, value }: Property, isAtRoot: boolean): boolean {
  if (looksLikeServer(value) || nearest(key.value, sandboxFields) === undefined) return false;
  return isAtRoot || (value.type === 'object' && value.members.some((each) => sandboxKeyOf(each.key.value)));
}

function checkPlace(root: ObjectNode, parent: ObjectNode, property: Property, context: ParseContext): void {
  const { key, value } = property;
  const { text } = context;
  const unlessTaken = (fix: () => Fix) => (): Fix[] => (propertyOf(root, 'sandbox') ? [] : [fix()]);
  if (parent !== root) {
    const message = `${quoted(key.value)} stands among the servers, where other clients take it for one. Move it up one level.`;
    const move = (): Fix =>
      editFix(
        'Move to the root of the file',
        inSteps(text, [
          (current) => setValue(current, pathTo(text, property), undefined),
          (current) => setValue(current, ['sandbox'], valueOf(value)),
        ]),
      );
    context.warn('key.nested', key, message, unlessTaken(move));
  } else if (key.value !== 'sandbox') {
    const message = `${quoted(key.value)} is read as "sandbox", which is how VS Code spells it. Write that.`;
    const rename = (): Fix => editFix('Change to "sandbox"', [renameKey(property, 'sandbox')]);
    context.warn('key.misspelt', key, message, unlessTaken(rename));
  }
}

/** `isOn` says whether any entry turns the sandbox on. The context's fault then keeps those entries from loading. */
export function readFileSandbox(
  root: JsonNode | undefined,
  servers: JsonNode | undefined,
  isOn: boolean,
  context: ParseContext,
): ParsedSandbox | undefined {
  if (root?.type !== 'object') return undefined;
  const parents = servers?.type === 'object' && servers !== root ? [root, servers] : [root];
  const parts = parents.flatMap((parent) =>
    parent.members.flatMap((property) => {
      const { key, value } = property;
      if (!isFileSandbox(property, parent === root) || propertyOf(parent, key.value) !== property) return [];
      if (!('members' in value)) {
        const message = `${quoted(key.value)} has no effect here. Write "sandboxEnabled": true in each entry that is to run in a sandbox.`;
        context.warn('key.ignored', key, message, context.removal(parent, property));
        return [];
      }
      checkPlace(root, parent, property, context);
      const { text } = context;
      const reader = new SandboxReader(context, isOn, (lists) =>
        setValue(text, pathTo(text, property), lists),
      );
      reader.readValue(parent, property);
      return { key, items: reader.items };
    }),
  );
  const [first] = parts;
  return first && { isOn, key: first.key, items: parts.flatMap(({ items }) => items) };
}
