import { messageOf } from '../errors';
import { isObject, parseJson, type JsonObject } from '../json';
import { isTooDeep, maxDepth } from '../nesting';
import { mayBeRounded, numberFaultIn } from '../numbers/long-numbers';
import { atOnce } from '../steps';
import { oneLine } from '../text';
import { CallError } from './call';

const tooDeep = `The arguments are nested more than ${maxDepth} levels deep. Send them in smaller parts.`;

/**
 * A copy as it will be sent, so that the caller cannot change the arguments after they were checked.
 * They may be JSON text, as models sometimes send them. A caller that has the text should give it, since
 * only text shows that a number such as 1000000000000000000 was not rounded on its way here.
 */
export function copyArguments(given: unknown): JsonObject {
  const text = typeof given === 'string' ? given.trim() || '{}' : jsonOf(given ?? {});
  const args = parseJson(text);
  if (!isObject(args)) throw new CallError('arguments', 'The arguments must be a JSON object.');
  if (text.length > maxDepth * 2 && atOnce(isTooDeep(args))) throw new CallError('arguments', tooDeep);
  const fault = typeof given === 'string' ? numberFaultIn(text) : undefined;
  if (fault !== undefined) throw new CallError('arguments', fault);
  return args;
}

function jsonOf(given: unknown): string {
  try {
    return JSON.stringify(given, refuseChangedNumber);
  } catch (error) {
    if (error instanceof RangeError && error.message.includes('stack'))
      throw new CallError('arguments', tooDeep);
    throw new CallError('arguments', `The arguments cannot be sent as JSON: ${messageOf(error)}`);
  }
}

function refuseChangedNumber(key: string, value: unknown): unknown {
  if (typeof value !== 'number' && typeof value !== 'bigint') return value;
  if (typeof value === 'number' && Number.isFinite(value) && !mayBeRounded(value)) return value;
  const cause =
    typeof value === 'number' && Number.isFinite(value)
      ? 'is so large that its last digits may have been lost already. Give it as a string if the tool takes one, or else give all the arguments as JSON text'
      : 'has no form in JSON. Give it as a string, if the tool takes one';
  throw new Error(`the number ${value} under "${oneLine(key, 80)}" ${cause}.`);
}
