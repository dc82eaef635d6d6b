import { parseJson } from '../arguments/parse';
import type { Problem } from '../arguments/problems';
import { isArray, isObject, member } from '../json';

// RJSF clones its data, so text that is not JSON yet has to travel as plain data too.
const marker = '\0unparsed';

export function unparsed(text: string): object {
  return { [marker]: text };
}

export function unparsedText(value: unknown): string | undefined {
  const text = member(value, marker);
  return typeof text === 'string' ? text : undefined;
}

export function syntaxProblems(value: unknown, path: string[] = []): Problem[] {
  const text = unparsedText(value);
  if (text !== undefined) {
    const parsed = parseJson(text);
    return 'error' in parsed ? [{ path, message: parsed.error }] : [];
  }
  if (!isObject(value) && !isArray(value)) return [];
  return Object.entries(value).flatMap(([key, item]) => syntaxProblems(item, [...path, key]));
}
