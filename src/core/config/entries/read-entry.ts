import { editFix } from '../../lint/problem';
import type { ObjectNode, Property } from '../jsonc/nodes';
import { replace, type Span } from '../jsonc/text';
import type { Entry } from './entry';
import { remoteFields, reportUnread, sandboxFields, stdioFields } from './fields';
import { readEntryFields, type EntryFields } from './nested-transport';
import type { ParseContext } from './parse-context';
import { readRemote } from './read-remote';
import { readSandbox, type ParsedSandbox } from './read-sandbox';
import { readStdio } from './read-stdio';
import { readToolLists } from './read-tools';
import { readType } from './read-type';
import { readBoolean, readNumber } from './values';

export interface EntryResult {
  /** Only usable if no error was reported while reading it. */
  entry: Entry | undefined;
  /** The fields that count, by their portable names. */
  fields: Map<string, Property>;
  sandbox?: ParsedSandbox;
}

export function readEntry(node: ObjectNode, name: Span, context: ParseContext): EntryResult {
  const sorted = readEntryFields(node, context);
  const { found: fields, typos } = sorted;
  dropNulls(sorted, context);
  const type = readType(fields, typos, context);
  const needed = type === 'stdio' ? 'command' : 'url';
  const sandbox = type === 'stdio' ? readSandbox(node, sorted, context) : undefined;
  reportUnread(sorted, context, type && needed);
  if (type === undefined) return { entry: undefined, fields };

  const destination = fields.get(needed);
  if (!destination) {
    const message = fields.has('type')
      ? `A server of type "${type}" needs "${needed}". Add it.`
      : 'The entry has nothing to start or call. Add "command" for a local server, or "type" and "url" for a remote one.';
    if (!typos.has(needed)) context.fail('entry.incomplete', name, message);
    return { entry: undefined, fields };
  }
  dropOtherTransport(sorted, type, context);
  const entry =
    type === 'stdio'
      ? readStdio(fields, destination, context)
      : readRemote(type, fields, destination, context);
  readOptions(entry, fields, context);
  readToolLists(entry, fields, context);
  return { entry, fields, sandbox };
}

function dropNulls({ found: fields, parentOf }: EntryFields, context: ParseContext): void {
  for (const [field, property] of fields) {
    if (property.value.type !== 'literal' || property.value.value !== null) continue;
    fields.delete(field);
    const message = `"${field}" is null, so Claude Code or Copilot may skip this server. Remove it.`;
    context.unportable('value.type', property.value, message, context.removal(parentOf(property), property));
  }
}

function dropOtherTransport(
  { found: fields, parentOf }: EntryFields,
  type: Entry['type'],
  context: ParseContext,
): void {
  for (const field of type === 'stdio' ? remoteFields : stdioFields) {
    const property = fields.get(field);
    if (!property) continue;
    fields.delete(field);
    if ('members' in property.value && property.value.members.length === 0) continue;
    const kind = type === 'stdio' ? 'a server that "command" starts' : 'a remote server';
    const advice = sandboxFields.includes(field)
      ? 'Only a server that "command" starts can run in a sandbox.'
      : ({ env: 'Send values in "headers".', headers: 'Pass values in "env".' }[field] ?? 'Remove it.');
    const message = `"${field}" has no effect on ${kind}. ${advice}`;
    context.warn('key.other-transport', property.key, message, context.removal(parentOf(property), property));
  }
}

function readOptions(entry: Entry, fields: ReadonlyMap<string, Property>, context: ParseContext): void {
  if (readBoolean('"alwaysLoad"', fields.get('alwaysLoad')?.value, context)) entry.alwaysLoad = true;

  const disabled = fields.get('disabled');
  if (disabled && readBoolean('"disabled"', disabled.value, context)) {
    entry.disabled = true;
    const message =
      'Claude Code ignores "disabled" and still starts this server. Turn it off there with /mcp.';
    context.unportable('key.unportable', disabled.key, message);
  }

  const node = fields.get('timeout')?.value;
  const timeout = node && readNumber('"timeout"', node, context);
  if (!node || timeout === undefined) return;
  if (timeout >= 1000) entry.timeout = timeout;
  else {
    const meant = Math.round(timeout * 1000);
    const advice = timeout >= 1 ? `For ${timeout} seconds, write ${meant}.` : 'Raise it or remove it.';
    context.warn(
      'timeout.seconds',
      node,
      `"timeout" is in milliseconds, and is ignored below 1000. ${advice}`,
      () => (timeout >= 1 ? [editFix(`Change to ${meant}`, [replace(node, String(meant))])] : []),
    );
  }
}
