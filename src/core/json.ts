import { createHash } from 'node:crypto';

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isArray(value: unknown): value is unknown[] {
  return Array.isArray(value);
}

/** The strings of a list that a user wrote. A lone string counts as a list of one. */
export function stringsOf(value: unknown): string[] {
  return (isArray(value) ? value : [value]).filter((item) => typeof item === 'string');
}

/** The value at a path of keys, or undefined where the path leaves the data. */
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

/** The value of strict JSON, or undefined where the text is not that. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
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

/** The first item of each key. Keys are compared as JSON. */
export function distinct<T>(items: readonly T[], keyOf: (item: T) => unknown): T[] {
  const seen = new Set<string>();
  return items.filter((item) => {
    const key = JSON.stringify(keyOf(item));
    return !seen.has(key) && seen.add(key);
  });
}
