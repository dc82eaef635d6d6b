import { isObject, parseJson, type JsonObject } from '../../json';

export type Id = string | number;

/** As much of a JSON-RPC message as routing needs. The gateway checks the rest. */
export interface Message extends JsonObject {
  id?: Id;
  method?: string;
  params?: JsonObject;
}

export const errorCodes = { parse: -32700, invalid: -32600, noMethod: -32601, internal: -32603 };

export function isId(value: unknown): value is Id {
  return typeof value === 'string' || typeof value === 'number';
}

function isMessage(value: unknown): value is Message {
  if (!isObject(value) || value.jsonrpc !== '2.0') return false;
  const { id, method, params } = value;
  return (
    (id === undefined ? method !== undefined : isId(id)) &&
    (method === undefined || typeof method === 'string') &&
    (params === undefined || isObject(params))
  );
}

export function readMessage(line: string): Message | undefined {
  const value = parseJson(line);
  return isMessage(value) ? value : undefined;
}

/** The same for a gateway's line. A result, which can be large, is not parsed where its id can be read at the end. */
export function readFromGateway(line: string): Message | undefined {
  const [, id] = (line.startsWith('{"result":') && /,"id":(\d{1,15})\}$/.exec(line.slice(-30))) || [];
  return id === undefined ? readMessage(line) : { id: Number(id) };
}

export function lineOf(message: JsonObject): string {
  return JSON.stringify({ jsonrpc: '2.0', ...message });
}

export function errorLine(id: Id | undefined, code: number, message: string): string {
  return lineOf({ id: id ?? null, error: { code, message } });
}

/** A model reads a tool's failure, and may never see a protocol error. */
export function failureLine(id: Id, method: string, text: string): string {
  return method === 'tools/call'
    ? lineOf({ id, result: { isError: true, content: [{ type: 'text', text }] } })
    : errorLine(id, errorCodes.internal, text);
}
