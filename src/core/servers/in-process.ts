import type { CallToolResult, Tool, ToolAnnotations } from '@modelcontextprotocol/client';
import type { Catalog } from '../catalog/catalog';
import { serverNameFault } from '../config/entries/names';
import { Failure } from '../connection/failure';
import type { ServerObject } from '../connection/open';
import { sendToolCall } from '../connection/send-tool-call';
import type { Session } from '../connection/session';
import { messageOf } from '../errors';
import { hasStrings, isArray, isObject, type JsonObject } from '../json';
import { abortable } from '../scheduling';
import { withDefaults } from '../schema/defaults';

export interface HandlerTool {
  description?: string;
  parameters?: object;
  annotations?: ToolAnnotations;
  handler(args: object, context: { signal: AbortSignal }): unknown;
}

/** A server that another extension offers, with no process and no socket. */
export type InProcessServer =
  { name: string; tools: Record<string, HandlerTool> } | { name: string; server: ServerObject };

/** Throws what is wrong with its name or its form. */
export function checkedCopyOf(definition: InProcessServer): InProcessServer {
  const { name } = definition;
  const fault = serverNameFault(typeof name === 'string' ? name : '');
  if (fault !== undefined) throw new Error(fault);
  const offer: unknown = 'tools' in definition ? definition.tools : definition.server;
  if (!isObject(offer)) throw new Error(`The server "${name}" needs either "tools" or "server".`);
  return 'tools' in definition
    ? { name, tools: { ...definition.tools } }
    : { name, server: definition.server };
}

function isInputSchema(schema: JsonObject): schema is Tool['inputSchema'] {
  return schema.type === 'object';
}

/** Throws what is wrong with a definition. It comes from code that our types may not have checked. */
export function catalogOfHandlers(tools: Record<string, HandlerTool>): Catalog {
  const definitions = Object.entries(tools).map(([name, tool]): Tool => {
    if (!isObject(tool) || typeof tool.handler !== 'function')
      throw new Error(`The tool "${name}" needs a handler function.`);
    const { description, parameters = {}, annotations } = tool;
    const inputSchema = { type: 'object', ...structuredClone(parameters) };
    if (!isInputSchema(inputSchema))
      throw new Error(`The parameters of "${name}" must be a JSON Schema of type "object".`);
    return {
      name,
      description: typeof description === 'string' ? description : undefined,
      inputSchema,
      annotations,
    };
  });
  return { tools: definitions, resources: [], templates: [], prompts: [] };
}

const contentTypes = new Set(['text', 'image', 'audio', 'resource', 'resource_link']);

function isResult(value: unknown): value is CallToolResult {
  return (
    isObject(value) &&
    isArray(value.content) &&
    value.content.every((block) => hasStrings(block, 'type') && contentTypes.has(block.type))
  );
}

function toResult(value: unknown): CallToolResult {
  if (value === undefined) return { content: [] };
  if (typeof value === 'string') return { content: [{ type: 'text', text: value }] };
  if (isResult(value)) return value;
  const text = JSON.stringify(value);
  const json: unknown = JSON.parse(text);
  return { content: [{ type: 'text', text }], ...(isObject(json) && { structuredContent: json }) };
}

export function handlerSession(tools: Record<string, HandlerTool>, catalog: Catalog): Session {
  const toolsOnly = (): Promise<never> => Promise.reject(new Failure('It offers tools only.'));
  return {
    about: {},
    list: (kind) => Promise.resolve(catalog[kind]),
    [sendToolCall](name, args, { signal = new AbortController().signal }) {
      const run = async (): Promise<CallToolResult> => {
        try {
          const tool = tools[name];
          return toResult(await tool?.handler(withDefaults(tool.parameters, args), { signal }));
        } catch (error) {
          return { isError: true, content: [{ type: 'text', text: messageOf(error) }] };
        }
      };
      return abortable(run(), signal);
    },
    readResource: toolsOnly,
    watchResource: toolsOnly,
    getPrompt: toolsOnly,
    complete: toolsOnly,
    close: () => Promise.resolve(),
  };
}
