// The one place where a result is brought into the form that its server plainly meant, and that the SDK accepts.

import {
  specTypeSchemas,
  type CallToolResult,
  type JSONRPCRequest,
  type StandardSchemaV1,
} from '@modelcontextprotocol/client';
import { isArray, isObject, stringsOf, type JsonObject } from '../../json';
import { cutDeep, isTooDeep, maxDepth } from '../../nesting';
import { asList } from '../../schema/repair';
import type { Steps } from '../../steps';
import { asBoolean, fit, kindOf, type Fitted } from './fit';
import { holdBack } from './held-back';
import {
  isPlainTextBlock,
  repairBlock,
  repairContents,
  repairMeta,
  repairPromptMessage,
  textBlock,
  withoutNulls,
} from './items';
import { listFormats, repairPage, type RepairContext } from './lists';
import { repairInputRequests } from './questions';

type Repaired = Steps<Fitted<JsonObject>>;

const maxCompletions = 100;
const cutNotice = `Part of this result was nested more than ${maxDepth} levels deep, and was left out.`;
const cacheable = /\/list$|^resources\/read$/;

function listOf(value: unknown): unknown[] {
  return value === undefined || value === null ? [] : (asList(value) ?? [value]);
}

function* repairEach(items: unknown[], repair: (item: unknown) => unknown[]): Steps<unknown[]> {
  const repaired: unknown[] = [];
  for (const [index, item] of items.entries()) {
    for (const part of item === null ? [] : repair(item)) repaired.push(part);
    if (index < items.length - 1) yield;
  }
  return repaired;
}

/** A task or a question for the user stands in for the result. */
function isInterim(result: JsonObject, legacy: boolean): boolean {
  if (legacy) return isObject(result.task) && !('content' in result);
  return (result.resultType ?? 'complete') !== 'complete';
}

function repairInterim({ inputRequests, ...rest }: JsonObject): JsonObject {
  return {
    ...withoutNulls(rest),
    // A task must have this field, and null says that it is kept for ever.
    ...('taskId' in rest && { ttlMs: rest.ttlMs ?? null }),
    ...(isObject(inputRequests) && { inputRequests: repairInputRequests(inputRequests) }),
  };
}

function* repairToolResult(
  result: JsonObject,
  legacy: boolean,
  wasCut: boolean,
): Steps<[JsonObject, unknown[]]> {
  const { content, structuredContent, is_error, isError = is_error, _meta, resultType, ...others } = result;
  const blocks = yield* repairEach(listOf(content), (block) => [repairBlock(block)]);
  // The tool's own data, where it was sent in place of a result.
  if (!('content' in result || 'structuredContent' in result) && Object.keys(others).length > 0)
    blocks.push(textBlock(others));
  // Before revision 2026-07-28 it had to be an object.
  const isKept = legacy ? isObject(structuredContent) : structuredContent !== undefined;
  if (!isKept && blocks.length === 0 && listOf(structuredContent).length > 0)
    blocks.push(textBlock(structuredContent));
  if (wasCut) blocks.push(textBlock(cutNotice));
  const flag = asBoolean(isError) ?? (listOf(isError || null).length > 0 || undefined);
  // It gave the error in place of the flag.
  if (flag && asBoolean(isError) === undefined) blocks.push(textBlock(isError));
  const repaired = {
    ...others,
    ...(resultType !== undefined && { resultType }),
    ...(_meta !== undefined && { _meta }),
    ...(isKept && { structuredContent }),
    ...(flag !== undefined && { isError: flag }),
  };
  return [repaired, blocks];
}

function repairHandshake(method: string, result: JsonObject, request: JSONRPCRequest): Fitted<JsonObject> {
  const capabilities = isArray(result.capabilities)
    ? Object.fromEntries(stringsOf(result.capabilities).map((name) => [name, {}]))
    : isObject(result.capabilities)
      ? result.capabilities
      : {};
  if (method === 'server/discover') {
    // What a legacy server makes of the probe must reach the SDK as it is.
    return { value: fit(specTypeSchemas.DiscoverResult, { ...result, capabilities }).value ?? result };
  }
  const { name, version, ...info } = isObject(result.serverInfo) ? result.serverInfo : {};
  const textOf = (value: unknown): string =>
    ['string', 'number'].includes(typeof value) ? String(value) : '';
  return fit(specTypeSchemas.InitializeResult, {
    ...result,
    protocolVersion: textOf(result.protocolVersion) || request.params?.protocolVersion,
    capabilities,
    serverInfo: { ...info, name: textOf(name), version: textOf(version) },
  });
}

function* repairFields(
  request: JSONRPCRequest,
  result: JsonObject,
  legacy: boolean,
  wasCut: boolean,
): Repaired {
  const { method } = request;
  if (method === 'tasks/get' && isObject(result.result)) {
    const [inner, content] = yield* repairToolResult(result.result, legacy, wasCut);
    return { value: { ...repairInterim(result), result: { ...inner, content } } };
  }
  if (isInterim(result, legacy) || method === 'tasks/get') return { value: repairInterim(result) };
  switch (method) {
    case 'initialize':
    case 'server/discover':
      return repairHandshake(method, result, request);
    case 'tasks/result':
    case 'tools/call': {
      const [rest, content] = yield* repairToolResult(result, legacy, wasCut);
      return { value: holdBack(rest, 'content', content) };
    }
    case 'resources/read': {
      const items = listOf(result.contents ?? ('text' in result || 'blob' in result ? result : undefined));
      let fault: string | undefined;
      const contents = yield* repairEach(items, (item) => {
        const fitted = repairContents(item, request.params?.uri);
        fault ??= fitted.fault;
        return fitted.fault === undefined ? [fitted.value] : [];
      });
      if (contents.length === 0 && fault !== undefined)
        return { fault: `holds contents of which one ${fault}` };
      return { value: holdBack(result, 'contents', contents) };
    }
    case 'prompts/get': {
      const { description, ...rest } = result;
      const messages = yield* repairEach(listOf(result.messages), repairPromptMessage);
      return {
        value: holdBack(
          { ...rest, ...(typeof description === 'string' && { description }) },
          'messages',
          messages,
        ),
      };
    }
    case 'completion/complete': {
      const completion = isObject(result.completion) ? result.completion : { values: result.completion };
      const all = listOf(completion.values);
      const values = all.slice(0, maxCompletions).map((value) => textBlock(value).text);
      const more = all.length > maxCompletions && { hasMore: true };
      return fit(specTypeSchemas.CompleteResult, {
        ...result,
        completion: { ...completion, values, ...more },
      });
    }
    default:
      return { value: withoutNulls(result) };
  }
}

/** What stands for an object: `[]` for an empty one, and a tool's words or blocks with nothing around them. */
function asObject(method: string, raw: unknown): unknown {
  if (isArray(raw) && raw.length === 0) return {};
  const isBare =
    typeof raw === 'string' || (isArray(raw) && raw.every((block) => isObject(block) && 'type' in block));
  if (method === 'tools/call' && isBare) return { content: raw };
  return raw === null && /^(?:ping|resources\/(?:un)?subscribe)$/.test(method) ? {} : raw;
}

function* repairObject(request: JSONRPCRequest, raw: unknown, { legacy }: RepairContext): Repaired {
  const given = asObject(request.method, raw);
  const isDeep = yield* isTooDeep(given);
  const whole = isDeep ? yield* cutDeep(given) : given;
  if (!isObject(whole)) return { fault: `is malformed: its result is ${kindOf(raw)}` };
  const { _meta, resultType, ...rest } = whole;
  const result = {
    ...rest,
    ...(typeof resultType === 'string' && { resultType }),
    ...(isObject(_meta) && { _meta: repairMeta(_meta) }),
  };
  return yield* repairFields(request, result, legacy, isDeep);
}

export function* repairResult(request: JSONRPCRequest, raw: unknown, context: RepairContext): Repaired {
  const format = listFormats.get(request.method);
  const repaired = yield* format ? repairPage(raw, format, context) : repairObject(request, raw, context);
  if (context.legacy || repaired.fault !== undefined) return repaired;
  // The specification says that a missing `resultType` means complete, but the SDK refuses such a result.
  const result: JsonObject = { resultType: 'complete', ...repaired.value };
  if (!cacheable.test(request.method)) return { value: result };
  // Servers often leave these out, and Patchbay does not use the SDK's cache.
  return { value: { ...result, ttlMs: 0, cacheScope: 'private' } };
}

function hasContent(result: unknown): result is CallToolResult {
  return isObject(result) && isArray(result.content);
}

/** For the SDK, in place of its own schema, which would check each block a second time. */
export const repairedToolResult: StandardSchemaV1<unknown, CallToolResult> = {
  '~standard': {
    version: 1,
    vendor: 'patchbay',
    validate: (value) => (hasContent(value) ? { value } : { issues: [{ message: 'It has no content.' }] }),
  },
};

/** Most results are one block of text, and need nothing. */
export function isPlainText(result: unknown): boolean {
  if (!hasContent(result) || result.content.length !== 1 || Object.keys(result).length !== 1) return false;
  return isPlainTextBlock(result.content[0]);
}
