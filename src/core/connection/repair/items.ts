// The items of lists and results. Each is repaired by itself, so that a bad one never costs its siblings.

import { specTypeSchemas, type StandardSchemaV1Sync, type Tool } from '@modelcontextprotocol/client';
import { hasStrings, isArray, isObject, parseJson, type JsonObject } from '../../json';
import { isTooDeep, maxDepth } from '../../nesting';
import { holdsSchemaMap, repairSchema } from '../../schema/repair';
import { atOnce } from '../../steps';
import { fit, kindOf, type Fitted } from './fit';

/** Many serialisers write null for what is absent, and the SDK refuses that. */
export function withoutNulls(item: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(item).filter(([, value]) => value !== null));
}

/** Null is a value like any other here, except under the keys that the SDK reads. */
export function repairMeta(meta: JsonObject): JsonObject {
  const isRead = (key: string): boolean =>
    key === 'progressToken' || key.startsWith('io.modelcontextprotocol/');
  return Object.fromEntries(Object.entries(meta).filter(([key, value]) => value !== null || !isRead(key)));
}

/** A schema that is cut short would refuse good values, so a part that is too deep is left out whole. */
export function withoutDeepParts(schema: JsonObject): JsonObject {
  const isDeep = (value: unknown): boolean => atOnce(isTooDeep(value, maxDepth - 10));
  const keywords = Object.entries(schema).flatMap(([key, value]): [string, unknown][] => {
    if (!isDeep(value)) return [[key, value]];
    if (!holdsSchemaMap.has(key) || !isObject(value)) return [];
    const members = Object.entries(value).map(([name, member]) => [name, isDeep(member) ? {} : member]);
    return [[key, Object.fromEntries(members)]];
  });
  return Object.fromEntries(keywords);
}

function schemaOf(raw: unknown): JsonObject | undefined {
  const value = typeof raw === 'string' ? parseJson(raw) : raw;
  if (isArray(value) && value.length === 0) return {};
  if (!isObject(value)) return undefined;
  return repairSchema(value === raw ? value : withoutDeepParts(value));
}

/** A request sends the identifying field back, so it is never converted. */
function fitNamed<T>(schema: StandardSchemaV1Sync<unknown, T>, item: unknown, key: string): Fitted<T> {
  if (!isObject(item)) return { fault: `is ${kindOf(item)}` };
  if (typeof item[key] !== 'string') return { fault: `has ${kindOf(item[key])} as its "${key}"` };
  return fit(schema, { ...item, name: item.name ?? item[key] });
}

export function repairTool(raw: unknown, legacy: boolean): Fitted<Tool> {
  if (!isObject(raw)) return { fault: `is ${kindOf(raw)}` };
  const { outputSchema, ...rest } = raw;
  const written = raw.inputSchema ?? raw.input_schema ?? raw.parameters ?? {};
  const input = schemaOf(written);
  if (!input) return { fault: `has ${kindOf(written)} as its "inputSchema"` };
  const isForObjects = [input.type ?? 'object'].flat().includes('object') || 'properties' in input;
  if (!isForObjects) return { fault: `takes ${kindOf(input.type)} and not an object as its arguments` };
  const output = schemaOf(outputSchema);
  const keepsOutput = output && (legacy ? output.type === 'object' : !isArray(outputSchema));
  // The repaired schemas are sound, and checking them again is most of the work.
  const { value: tool, fault } = fitNamed(
    specTypeSchemas.Tool,
    { ...rest, inputSchema: { type: 'object' } },
    'name',
  );
  if (!tool) return { fault };
  const inputSchema = Object.assign({ type: 'object' }, input, { type: 'object' as const });
  return { value: { ...tool, inputSchema, ...(keepsOutput && { outputSchema: output }) } };
}

export const repairPrompt = (item: unknown): Fitted<unknown> =>
  fitNamed(specTypeSchemas.Prompt, item, 'name');
export const repairResource = (item: unknown): Fitted<unknown> =>
  fitNamed(specTypeSchemas.Resource, item, 'uri');
export const repairTemplate = (item: unknown): Fitted<unknown> =>
  fitNamed(specTypeSchemas.ResourceTemplate, item, 'uriTemplate');

export function textBlock(value: unknown): JsonObject {
  return { type: 'text', text: typeof value === 'string' ? value : JSON.stringify(value) };
}

/** By the first characters of their Base64. */
const imageTypes = new Map([
  ['iVBO', 'image/png'],
  ['/9j/', 'image/jpeg'],
  ['R0lG', 'image/gif'],
  ['UklG', 'image/webp'],
]);

/** Base64 as the protocol has it, also from a `data:` URL or the alphabet for URLs. */
function withPlainBase64(item: JsonObject, key: 'data' | 'blob'): JsonObject {
  const written = item[key];
  if (typeof written !== 'string') return item;
  const [prefix = '', type] = /^data:([\w.+/-]*)[^,]{0,100};base64,/.exec(written) ?? [];
  const data = written.slice(prefix.length);
  const isUrlSafe = data.includes('-') || data.includes('_');
  return {
    ...item,
    [key]: isUrlSafe && /^[\w=-]+$/.test(data) ? Buffer.from(data, 'base64url').toString('base64') : data,
    mimeType:
      item.mimeType ?? item.mime_type ?? item.media_type ?? (type || imageTypes.get(data.slice(0, 4))),
  };
}

/** The contents of a resource. `uri` is the one that was asked for. */
export function repairContents(raw: unknown, uri: unknown): Fitted<unknown> {
  const item = typeof raw === 'string' ? { text: raw } : raw;
  if (!isObject(item)) return { fault: `is ${kindOf(raw)}` };
  const { text, ...rest }: JsonObject = { uri, ...withoutNulls(item) };
  if (hasStrings(rest, 'blob') && !text)
    return fit(specTypeSchemas.BlobResourceContents, withPlainBase64(rest, 'blob'));
  return fit(specTypeSchemas.TextResourceContents, {
    ...rest,
    text: text === undefined ? text : textBlock(text).text,
  });
}

function fitBlock(block: JsonObject): Fitted<unknown> | undefined {
  switch (block.type ?? ('text' in block ? 'text' : undefined)) {
    case 'text': {
      const text = block.text ?? block.content ?? block.value ?? (block.text === null ? '' : undefined);
      return text === undefined
        ? undefined
        : fit(specTypeSchemas.TextContent, { ...block, ...textBlock(text) });
    }
    case 'image': {
      // Anthropic's API has the image under `source`.
      const image = { ...(isObject(block.source) && block.source), ...block };
      return fit(specTypeSchemas.ImageContent, withPlainBase64(image, 'data'));
    }
    case 'audio':
      return fit(specTypeSchemas.AudioContent, withPlainBase64(block, 'data'));
    case 'resource_link':
      return fitNamed(specTypeSchemas.ResourceLink, block, 'uri');
    case 'resource': {
      const { value: resource } = repairContents(block.resource, undefined);
      return fit(specTypeSchemas.EmbeddedResource, { ...block, resource });
    }
    default:
      return undefined;
  }
}

export function isPlainTextBlock(block: unknown): boolean {
  return (
    isObject(block) &&
    block.type === 'text' &&
    typeof block.text === 'string' &&
    Object.keys(block).length === 2
  );
}

/** A block that cannot be repaired becomes text, since the tool has run and its words may matter. */
export function repairBlock(block: unknown): unknown {
  if (!isObject(block)) return textBlock(block);
  if (isPlainTextBlock(block)) return block;
  return fitBlock(block)?.value ?? textBlock(`Content of an unknown kind: ${JSON.stringify(block)}`);
}

/** The protocol has one block to a message and two roles. Model APIs, which servers imitate, have more of both. */
export function repairPromptMessage(raw: unknown): unknown[] {
  const { role, content } = isObject(raw) && 'content' in raw ? raw : { role: 'user', content: raw };
  return [content]
    .flat()
    .filter((block) => block !== null)
    .map((block) => ({ role: role === 'assistant' ? role : 'user', content: repairBlock(block) }));
}
