import type { AlteredValue } from '../../core/calls/altered';
import { isArray, isObject, type JsonObject, sameJson } from '../json';
import type { Problem } from './problems';

const messages = {
  masked: 'The history masked a secret here. Enter the value again.',
  cut: 'The history kept only the start of this value. Enter it again.',
  partial: 'The history did not keep all of this. Fill in what is missing.',
};

/**
 * The values that are still as the history left them. They are known by what they hold, so a mark follows
 * its value into the JSON view or to another row, and stays when only the text around a mask is edited.
 */
export function unfinished(altered: readonly AlteredValue[], values: JsonObject): Problem[] {
  return altered.flatMap((value) =>
    valuesAlong(values, value.path, [])
      .filter(([found]) => isStillAltered(value, found))
      .map(([, path]) => ({ path, message: messages[value.how] })),
  );
}

function isStillAltered({ kept, signs }: AlteredValue, found: unknown): boolean {
  if (sameJson(kept, found)) return true;
  if (typeof found !== 'string' || typeof kept !== 'string')
    return signs.some((sign) => JSON.stringify(found).includes(sign));
  // A few presses of Backspace do not bring back what is missing.
  const isTrimmed = found !== '' && kept.startsWith(found) && signs.some((sign) => endsInside(found, kept, sign));
  return isTrimmed || signs.some((sign) => found.includes(sign));
}

function endsInside(start: string, whole: string, sign: string): boolean {
  return whole.includes(sign) && start.length > whole.indexOf(sign) - (sign.startsWith('…') ? 1 : 0);
}

/** The values at a path, with every row in the place of each index. */
function valuesAlong(
  data: unknown,
  [step, ...rest]: AlteredValue['path'],
  path: string[],
): [value: unknown, path: string[]][] {
  if (step === undefined) return data === undefined ? [] : [[data, path]];
  if (isArray(data)) return data.flatMap((item, index) => valuesAlong(item, rest, [...path, String(index)]));
  const key = String(step);
  return isObject(data) && Object.hasOwn(data, key) ? valuesAlong(data[key], rest, [...path, key]) : [];
}
