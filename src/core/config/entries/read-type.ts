import { editFix, quoted, type Fix } from '../../lint/problem';
import { insertBefore } from '../jsonc/node-edits';
import type { JsonNode, Property } from '../jsonc/nodes';
import { replace } from '../jsonc/text';
import type { Entry } from './entry';
import type { ParseContext } from './parse-context';
import { fold, nearest } from './spelling';
import { readString } from './values';

type Transport = Exclude<Entry['type'], 'auto'>;

/** Keyed by spelling, normalised by `fold`. */
const transports = new Map<string, Transport>([
  ['stdio', 'stdio'],
  ['local', 'stdio'],
  ['http', 'http'],
  ['https', 'http'],
  ['streamablehttp', 'http'],
  ['streamable', 'http'],
  ['httpstream', 'http'],
  ['remote', 'http'],
  ['url', 'http'],
  ['sse', 'sse'],
  ['ws', 'ws'],
  ['wss', 'ws'],
  ['websocket', 'ws'],
]);

/** The transport that a URL most likely speaks. */
export function transportFor(url: string): Exclude<Transport, 'stdio'> {
  return /^\s*wss?:/i.test(url) ? 'ws' : /\/sse\/?(?:[?#]|$)/.test(url) ? 'sse' : 'http';
}

function changeTo(node: JsonNode, type: Transport): () => Fix[] {
  return () => [editFix(`Change to "${type}"`, [replace(node, `"${type}"`)])];
}

function inferType(url: Property, likely: Transport, context: ParseContext): Entry['type'] {
  // Gemini CLI's `httpUrl` names its transport.
  const certain = likely === 'ws' ? 'ws' : url.key.value === 'httpUrl' ? 'http' : undefined;
  const choices = certain ? [certain] : likely === 'sse' ? ['sse', 'http'] : ['http', 'sse'];
  const message = `Claude Code skips a server that has a URL and no "type". Add "type": "${certain ?? likely}".`;
  context.unportable('type.missing', url.key, message, () =>
    choices.map((type) => editFix(`Add "type": "${type}"`, [insertBefore(context.text, url, 'type', type)])),
  );
  return certain ?? 'auto';
}

/** Undefined when the entry names a type that it cannot have, which is then reported. */
export function readType(
  fields: ReadonlyMap<string, Property>,
  typos: ReadonlyMap<string, Property>,
  context: ParseContext,
): Entry['type'] | undefined {
  const url = fields.has('command') ? undefined : fields.get('url');
  const likely = url ? transportFor(url.value.type === 'string' ? url.value.value : '') : 'stdio';
  const node = fields.get('type')?.value;
  if (!node) {
    if (!url) return typos.has('url') && !fields.has('command') ? 'auto' : 'stdio';
    return typos.has('type') ? (likely === 'ws' ? 'ws' : 'auto') : inferType(url, likely, context);
  }
  const written = readString('"type"', node, context);
  if (written === undefined) return undefined;
  const type = transports.get(written) ?? transports.get(fold(written));
  if (fold(written) === 'sdk') {
    const message =
      'A server of type "sdk" lives inside the program that made it, so no file can start it. Register it from an extension through Patchbay\'s in-process API, registerServer, or give it a "command" or a "url".';
    context.fail(
      'type.unknown',
      node,
      message,
      url || fields.has('command') ? changeTo(node, likely) : undefined,
    );
    return undefined;
  }
  if (type === undefined) {
    const meant = transports.get(nearest(written, [...transports.keys()]) ?? '');
    const advice = meant ? `Did you mean "${meant}"?` : 'Use "stdio", "http" or "sse".';
    const message = `${quoted(written)} is not a type of server. ${advice}`;
    context.fail('type.unknown', node, message, changeTo(node, meant ?? likely));
    return undefined;
  }
  const [needed, other] = type === 'stdio' ? ['command', 'url'] : ['url', 'command'];
  if (!fields.has(needed) && !typos.has(needed) && fields.has(other)) {
    const message = `A server of type "${type}" needs "${needed}", but this one has "${other}". Change the type to "${likely}".`;
    context.fail('type.mismatch', node, message, changeTo(node, likely));
    return undefined;
  }
  if (written !== type && written !== 'streamable-http') {
    const who = written === 'local' ? 'Claude Code does' : 'Claude Code and Copilot do';
    const message = `${who} not know the type ${quoted(written)}. Write "${type}".`;
    context.unportable('type.spelling', node, message, changeTo(node, type));
  }
  return type;
}
