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
