import { editFix, quoted, type Fix } from '../../lint/problem';
import { renameKey, wrapObject } from '../jsonc/node-edits';
import { propertyOf, type JsonNode, type ObjectNode, type Property } from '../jsonc/nodes';
import { inSteps, type TextEdit } from '../jsonc/text';
import { eraseComments, setValue } from './edits';
import { putEntryText, readEntryText } from './entry-text';
import type { ParseContext } from './parse-context';
import { isRemark, isWrapper, looksLikeEntry, wrapperKey, type ServerMap } from './server-map';

/** Checks what a `.mcp.json` holds around its servers. */
export function checkRoot(root: JsonNode, map: ServerMap, context: ParseContext): void {
  if (root.type !== 'object') {
    context.wrongType('The file', root, `an object with "${wrapperKey}"`);
    return;
  }
  const first = root.members[0]?.key ?? root;
  if (map.node === root) {
    const server = root.members.find(({ value }) => looksLikeEntry(value))?.key ?? first;
    const message = `Outside a plugin, Claude Code reads servers only under "${wrapperKey}". Move them there.`;
    context.warn('file.flat', server, message, () => [
      editFix(`Wrap in "${wrapperKey}"`, [wrapObject(context.text, root, wrapperKey)]),
    ]);
    return;
  }
  if (!map.node && looksLikeEntry(root)) {
    const message = `This entry has no name. Write { "${wrapperKey}": { "name": { … } } }.`;
    context.fail('file.wrapper', first, message);
    return;
  }
  for (const property of context.propertiesOf(root)) {
    const { key, value } = property;
    if (key.value === wrapperKey || isRemark(key.value)) continue;
    if (value === map.node) {
      const message = `Claude Code and Copilot do not read ${quoted(key.value)}. Did you mean "${wrapperKey}"?`;
      context.warn('file.wrapper', key, message, () => [
        editFix(`Change to "${wrapperKey}"`, [renameKey(property, wrapperKey)]),
      ]);
    } else if (looksLikeEntry(value)) {
      const message = `${quoted(key.value)} stands outside "${wrapperKey}", so it is not loaded. Move it inside.`;
      context.warn('file.misplaced-entry', key, message, () =>
        moveIn(root, property, [property], map, context),
      );
    } else if (value.type === 'object' && holdsServers(value) && !mirrors(value, map)) {
      const message = `The servers under ${quoted(key.value)} are not loaded. Move them to "${wrapperKey}".`;
      const servers = value.members.every((member) => looksLikeEntry(member.value)) ? value.members : [];
      context.warn('file.wrapper', key, message, () => moveIn(root, property, servers, map, context));
    }
  }
}

/** Catches a whole file that was pasted among the servers. */
export function checkNestedWrapper(
  parent: ObjectNode,
  property: Property,
  map: ServerMap,
  context: ParseContext,
): boolean {
  const { key, value } = property;
  if (value.type !== 'object' || !/server/i.test(key.value) || !isWrapper(property) || !holdsServers(value))
    return false;
  const message = `${quoted(key.value)} stands among the servers, so those in it are not loaded. Move them up one level.`;
  context.fail('file.wrapper', key, message, () => moveIn(parent, property, value.members, map, context));
  return true;
}

function holdsServers(node: ObjectNode): boolean {
  return node.members.some((member) => looksLikeEntry(member.value) || isWrapper(member));
}

/** Some files list the same servers twice, once for each client. */
function mirrors(node: ObjectNode, map: ServerMap): boolean {
  return node.members.every(({ key }) => propertyOf(map.node, key.value));
}

function moveIn(
  parent: ObjectNode,
  holder: Property,
  servers: Property[],
  map: ServerMap,
  context: ParseContext,
): Fix[] {
  const blocked = map.node && map.node.type !== 'object';
  if (blocked || servers.length === 0 || servers.some(({ key }) => propertyOf(map.node, key.value)))
    return [];
  const holderPath = [...(parent === map.node ? map.path : []), holder.key.value];
  const from = servers[0] === holder ? holderPath.slice(0, -1) : holderPath;
  const put =
    ({ key }: Property) =>
    (text: string): TextEdit[] => {
      const entry = readEntryText(context.text, from, key.value);
      return entry ? putEntryText(text, map.path, key.value, entry) : [];
    };
  const edits = inSteps(context.text, [
    (text) => (servers[0] === holder ? eraseComments(text, holderPath) : []),
    (text) => setValue(text, holderPath, undefined),
    ...servers.map(put),
  ]);
  return [editFix(`Move to "${map.path.at(-1) ?? wrapperKey}"`, edits)];
}
