import { messageOf } from '../errors';
import { isObject, parseJson, type JsonObject } from '../json';
import { CallError } from './call';

/** A copy as it will be sent, so that the caller cannot change the arguments after they were checked. */
export function snapshot(given: unknown): JsonObject {
  let args: unknown;
  try {
    // Models sometimes send the object as a string of JSON.
    args = parseJson(typeof given === 'string' ? given.trim() || '{}' : JSON.stringify(given ?? {}));
  } catch (error) {
    throw new CallError('arguments', `The arguments cannot be sent as JSON: ${messageOf(error)}`);
  }
  if (!isObject(args)) throw new CallError('arguments', 'The arguments must be a JSON object.');
  return args;
}
