import { editFix, type Fix, quoted } from '../lint/problem';
import { eraseComments, setValue } from './edits';
import { putEntryText, readEntryText } from './entry-text';
import { renameKey, wrapObject } from './node-edits';
import { type JsonNode, type ObjectNode, type Property, propertyOf } from './nodes';
import type { Reading } from './reading';
import { isRemark, isWrapper, looksLikeEntry, type ServerMap, wrapperKey } from './server-map';
import { inSteps, type TextEdit } from './text';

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
  const holderPath = [...(parent === map.node ? map.path : []), holder.key.value];
  const from = servers[0] === holder ? holderPath.slice(0, -1) : holderPath;
  const put =
    ({ key }: Property) =>
    (text: string): TextEdit[] => {
      const entry = readEntryText(reading.text, from, key.value);
      return entry ? putEntryText(text, map.path, key.value, entry) : [];
    };
  const edits = inSteps(reading.text, [
    (text) => (servers[0] === holder ? eraseComments(text, holderPath) : []),
    (text) => setValue(text, holderPath, undefined),
    ...servers.map(put),
  ]);
  return [editFix(`Move to "${map.path.at(-1) ?? wrapperKey}"`, edits)];
}
