import { isSpecType, type Tool } from '@modelcontextprotocol/client';
import { isArray, isObject, type JsonObject } from '../json';
import { oneLine } from '../text';

type Notify = (notice: string) => void;

/** Many serialisers write null for what is absent, and the SDK refuses that. */
function withoutNulls(item: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(item).filter(([, value]) => value !== null));
}

function repairTool(raw: unknown, legacy: boolean): Tool | undefined {
  if (!isObject(raw)) return undefined;
  const { inputSchema = {}, outputSchema, annotations, ...rest } = withoutNulls(raw);
  if (!isObject(inputSchema)) return undefined;
  const keepsOutput = isObject(outputSchema) && (!legacy || outputSchema.type === 'object');
  const tool = {
    ...rest,
    inputSchema: { type: 'object', ...withoutNulls(inputSchema) },
    ...(keepsOutput && { outputSchema }),
    ...(isObject(annotations) && { annotations: withoutNulls(annotations) }),
  };
  return isSpecType.Tool(tool) ? tool : undefined;
}

function repairList(
  result: JsonObject,
  key: string,
  repair: (item: unknown) => unknown,
  notify: Notify,
): JsonObject {
  const items = result[key];
  if (!isArray(items)) return result;
  const kept = items.flatMap((item) => {
    const repaired = repair(item);
    if (repaired !== undefined) return [repaired];
    const name =
      isObject(item) && typeof item.name === 'string' ? `"${oneLine(item.name, 80)}"` : 'One without a name';
    notify(
      `${name} is malformed, and was left out of its ${key}. Turn on patchbay.traceMessages to see what it sent.`,
    );
    return [];
  });
  return { ...withoutNulls(result), [key]: kept };
}

function repairContent(block: unknown): unknown {
  if (
    isObject(block) &&
    block.type === 'text' &&
    typeof block.text === 'string' &&
    Object.keys(block).length === 2
  )
    return block;
  const repaired = isObject(block) ? withoutNulls(block) : block;
  return isSpecType.ContentBlock(repaired)
    ? repaired
    : { type: 'text', text: `Content of an unknown kind: ${JSON.stringify(block)}` };
}

/** One bad item makes the SDK refuse a whole result. This repairs the item, or leaves it out and says so. */
function repairItems(method: string, result: JsonObject, legacy: boolean, notify: Notify): JsonObject {
  const keepIf = (isValid: (item: unknown) => boolean) => (item: unknown) => {
    const repaired = isObject(item) ? withoutNulls(item) : item;
    return isValid(repaired) ? repaired : undefined;
  };
  switch (method) {
    case 'tasks/get':
      return isObject(result.result)
        ? { ...result, result: repairItems('tools/call', result.result, legacy, notify) }
        : result;
    case 'tasks/result':
    case 'tools/call': {
      const repaired = legacy && Object.values(result).includes(null) ? withoutNulls(result) : result;
      return isArray(repaired.content)
        ? { ...repaired, content: repaired.content.map(repairContent) }
        : repaired;
    }
    case 'tools/list':
      return repairList(result, 'tools', (tool) => repairTool(tool, legacy), notify);
    case 'prompts/list':
      return repairList(result, 'prompts', keepIf(isSpecType.Prompt), notify);
    case 'resources/list':
      return repairList(result, 'resources', keepIf(isSpecType.Resource), notify);
    case 'resources/templates/list':
      return repairList(result, 'resourceTemplates', keepIf(isSpecType.ResourceTemplate), notify);
    default:
      return result;
  }
}

/** The result in a form that the SDK accepts. */
export function repairResult(
  method: string,
  result: JsonObject,
  legacy: boolean,
  notify: Notify,
): JsonObject {
  const repaired = repairItems(method, result, legacy, notify);
  // The specification says that a missing `resultType` means complete, but the SDK refuses such a result.
  return legacy ? repaired : { resultType: 'complete', ...repaired };
}
