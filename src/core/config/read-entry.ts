import { editFix } from '../lint/problem';
import type { Entry } from './entry';
import { entryVocabulary, readFields, remoteFields, reportSlips, stdioFields } from './fields';
import type { ObjectNode, Property } from './nodes';
import { readRemote } from './read-remote';
import { readStdio } from './read-stdio';
import { readType } from './read-type';
import type { Reading } from './reading';
import { replace, type Span } from './text';
import { readBoolean, readNumber } from './values';

export interface EntryReading {
  /** A best effort, which is only of use when the reading found no fault. */
  entry: Entry | undefined;
  /** The fields that count, by their portable names. */
  fields: Map<string, Property>;
}

export function readEntry(node: ObjectNode, name: Span, reading: Reading): EntryReading {
  const sorted = readFields(node, entryVocabulary, reading);
  const { found: fields, slips } = sorted;
  dropNulls(node, fields, reading);
  const type = readType(fields, slips, reading);
  const needed = type === 'stdio' ? 'command' : 'url';
  reportSlips(sorted, reading, type && needed);
  if (type === undefined) return { entry: undefined, fields };

  const destination = fields.get(needed);
  if (!destination) {
    const message = fields.has('type')
      ? `A server of type "${type}" needs "${needed}". Add it.`
      : 'The entry has nothing to start or call. Add "command" for a local server, or "type" and "url" for a remote one.';
    if (!slips.has(needed)) reading.fail('entry.incomplete', name, message);
    return { entry: undefined, fields };
  }
  dropOtherTransport(node, type, fields, reading);
  const entry =
    type === 'stdio'
      ? readStdio(fields, destination, reading)
      : readRemote(type, fields, destination, reading);
  readOptions(entry, fields, reading);
  return { entry, fields };
}

function dropNulls(node: ObjectNode, fields: Map<string, Property>, reading: Reading): void {
  for (const [field, property] of fields) {
    if (property.value.type !== 'literal' || property.value.value !== null) continue;
    fields.delete(field);
    const message = `"${field}" is null, so Claude Code may skip this server. Remove it.`;
    reading.unportable('value.type', property.value, message, reading.removal(node, property));
  }
}

function dropOtherTransport(
  node: ObjectNode,
  type: Entry['type'],
  fields: Map<string, Property>,
  reading: Reading,
): void {
  for (const field of type === 'stdio' ? remoteFields : stdioFields) {
    const property = fields.get(field);
    if (!property) continue;
    fields.delete(field);
    if ('members' in property.value && property.value.members.length === 0) continue;
    const kind = type === 'stdio' ? 'a server that "command" starts' : 'a remote server';
    const advice =
      { env: 'Send values in "headers".', headers: 'Pass values in "env".' }[field] ?? 'Remove it.';
    const message = `"${field}" has no effect on ${kind}. ${advice}`;
    reading.warn('key.other-transport', property.key, message, reading.removal(node, property));
  }
}

function readOptions(entry: Entry, fields: ReadonlyMap<string, Property>, reading: Reading): void {
  if (readBoolean('"alwaysLoad"', fields.get('alwaysLoad')?.value, reading)) entry.alwaysLoad = true;

  const disabled = fields.get('disabled');
  if (disabled && readBoolean('"disabled"', disabled.value, reading)) {
    entry.disabled = true;
    const message =
      'Claude Code ignores "disabled" and still starts this server. Turn it off there with /mcp.';
    reading.unportable('key.unportable', disabled.key, message);
  }

  const node = fields.get('timeout')?.value;
  const timeout = node && readNumber('"timeout"', node, reading);
  if (!node || timeout === undefined) return;
  if (timeout >= 1000) entry.timeout = timeout;
  else {
    const meant = Math.round(timeout * 1000);
    const advice = timeout >= 1 ? `For ${timeout} seconds, write ${meant}.` : 'Raise it or remove it.';
    reading.warn(
      'timeout.seconds',
      node,
      `"timeout" is in milliseconds, and is ignored below 1000. ${advice}`,
      () => (timeout >= 1 ? [editFix(`Change to ${meant}`, [replace(node, String(meant))])] : []),
    );
  }
}
