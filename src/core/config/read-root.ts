import { editFix, type Fix, quoted } from '../lint/problem';
import { setValue } from './edits';
import { removeMembers, renameKey, wrapObject } from './node-edits';
import { type JsonNode, type ObjectNode, type Property, propertyOf, valueOf } from './nodes';
import type { Reading } from './reading';
import { isRemark, isWrapper, looksLikeEntry, type ServerMap, wrapperKey } from './server-map';
import { inSteps } from './text';

/** Checks what a `.mcp.json` holds around its servers. */
export function checkRoot(root: JsonNode, map: ServerMap, reading: Reading): void {
  if (root.type !== 'object') {
    reading.wrongType('The file', root, `an object with "${wrapperKey}"`);
    return;
  }
  const first = root.members[0]?.key ?? root;
  if (map.node === root) {
    const server = root.members.find(({ value }) => looksLikeEntry(value))?.key ?? first;
    const message = `Outside a plugin, Claude Code reads servers only under "${wrapperKey}". Move them there.`;
    reading.warn('file.flat', server, message, () => [
      editFix(`Wrap in "${wrapperKey}"`, [wrapObject(reading.text, root, wrapperKey)]),
    ]);
    return;
  }
  if (!map.node && looksLikeEntry(root)) {
    const message = `This entry has no name. Write { "${wrapperKey}": { "name": { … } } }.`;
    reading.fail('file.wrapper', first, message);
    return;
  }
  for (const property of reading.propertiesOf(root)) {
    const { key, value } = property;
    if (key.value === wrapperKey || isRemark(key.value)) continue;
    if (value === map.node) {
      const message = `Claude Code does not read ${quoted(key.value)}. Did you mean "${wrapperKey}"?`;
      reading.warn('file.wrapper', key, message, () => [
        editFix(`Change to "${wrapperKey}"`, [renameKey(property, wrapperKey)]),
      ]);
    } else if (looksLikeEntry(value)) {
      const message = `${quoted(key.value)} stands outside "${wrapperKey}", so it is not loaded. Move it inside.`;
      reading.warn('file.misplaced-entry', key, message, () =>
        moveIn(root, property, [property], map, reading),
      );
    } else if (value.type === 'object' && holdsServers(value) && !mirrors(value, map)) {
      const message = `The servers under ${quoted(key.value)} are not loaded. Move them to "${wrapperKey}".`;
      const servers = value.members.every((member) => looksLikeEntry(member.value)) ? value.members : [];
      reading.warn('file.wrapper', key, message, () => moveIn(root, property, servers, map, reading));
    }
  }
}

/** Catches a whole file that was pasted among the servers. */
export function checkNestedWrapper(
  parent: ObjectNode,
  property: Property,
  map: ServerMap,
  reading: Reading,
): boolean {
  const { key, value } = property;
  if (value.type !== 'object' || !/server/i.test(key.value) || !isWrapper(property) || !holdsServers(value))
    return false;
  const message = `${quoted(key.value)} stands among the servers, so those in it are not loaded. Move them up one level.`;
  reading.fail('file.wrapper', key, message, () => moveIn(parent, property, value.members, map, reading));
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
  reading: Reading,
): Fix[] {
  const blocked = map.node && map.node.type !== 'object';
  if (blocked || servers.length === 0 || servers.some(({ key }) => propertyOf(map.node, key.value)))
    return [];
  const twins = parent.members.filter(({ key }) => key.value === holder.key.value);
  const edits = inSteps(reading.text, [
    (text) => removeMembers(text, parent, twins),
    ...servers.map(
      ({ key, value }) =>
        (text: string) =>
          setValue(text, [...map.path, key.value], valueOf(value)),
    ),
  ]);
  return [editFix(`Move to "${map.path.at(-1) ?? wrapperKey}"`, edits)];
}
