import { createHash } from 'node:crypto';

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isArray(value: unknown): value is unknown[] {
  return Array.isArray(value);
}

/** An object or a list. */
export function isContainer(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null;
}

/** The strings of a list that a user wrote. A lone string counts as a list of one. */
export function stringsOf(value: unknown): string[] {
  return (isArray(value) ? value : [value]).filter((item) => typeof item === 'string');
}

/** The value at a path of keys, or undefined if a key along the path is missing. */
export function valueAt(data: unknown, path: readonly string[]): unknown {
  return path.reduce(
    (value, key) => (isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined),
    data,
  );
}

/** A hash that ignores the order of keys. Stored approvals hold these, so the method must never change. */
export function fingerprint(value: unknown): string {
  const text = JSON.stringify([value], (_key, item: unknown) =>
    isObject(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1))) : item,
  );
  return createHash('sha256').update(text).digest('hex');
}

/** Parses strict JSON. Returns undefined if the text is not valid JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
    // eslint-disable-next-line no-restricted-syntax -- JSON.parse throws only to say that the text is not JSON.
  } catch {
    return undefined;
  }
}

/** Whether the value is an object that has a string under each of the keys. */
export function hasStrings<Key extends string>(
  value: unknown,
  ...keys: Key[]
): value is JsonObject & Record<Key, string> {
  return isObject(value) && keys.every((key) => typeof value[key] === 'string');
}

/** Removes duplicates, keeping the first item with each key. Keys are compared as JSON. */
export function distinct<T>(items: readonly T[], keyOf: (item: T) => unknown): T[] {
  const seen = new Set<string>();
  return items.filter((item) => {
    const key = JSON.stringify(keyOf(item));
    return !seen.has(key) && seen.add(key);
  });
}
