// The SDK drops a message whose envelope has a field too many or a null, and so leaves its request waiting.

import type { JSONRPCErrorResponse, JSONRPCMessage } from '@modelcontextprotocol/client';
import { isObject, type JsonObject } from '../../json';
import { cutDeep, isTooDeep } from '../../nesting';
import type { Steps } from '../../steps';
import { repairParams } from './questions';

const unspecifiedError = -32000;

/** A request or a notification from the server. */
export function* repairCall({ id, method, params: raw }: JsonObject): Steps<JSONRPCMessage> {
  const whole = (yield* isTooDeep(raw)) ? yield* cutDeep(raw) : raw;
  const params = repairParams(whole);
  const notification = { jsonrpc: '2.0', method: String(method), params } as const;
  return typeof id === 'string' || typeof id === 'number' ? { ...notification, id } : notification;
}

/** Undefined where the reply reports no error, although it has the field, as Go writes a struct that is unset. */
export function* repairError(reply: JsonObject): Steps<JSONRPCErrorResponse['error'] | undefined> {
  const { error: raw, result } = reply;
  if (!raw || (result && typeof raw === 'object' && !Object.values(raw).some(Boolean))) return undefined;
  const error = (yield* isTooDeep(raw)) ? yield* cutDeep(raw) : raw;
  const { code, message, data }: JsonObject = isObject(error) ? error : { message: error };
  const number = typeof code === 'string' && code !== '' ? Number(code) : code;
  return {
    code: typeof number === 'number' && Number.isSafeInteger(number) ? number : unspecifiedError,
    message: typeof message === 'string' ? message : JSON.stringify(message ?? error),
    ...(data !== undefined && { data }),
  };
}
