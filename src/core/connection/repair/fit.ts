// Makes data fit a schema of the SDK, led by that schema's own complaints, so that no field needs code of its own.

import type { StandardSchemaV1Sync } from '@modelcontextprotocol/client';
import { isArray, isObject, parseJson } from '../../json';
import { asList } from '../../schema/repair';
import { oneLine } from '../../text';

type Path = readonly string[];

interface Issue {
  path: Path;
  /** The JSON type that was wanted. */
  expected: unknown;
}

/** `fault` completes "Its reply …", or the name of an item. */
export type Fitted<T> = { value: T; fault?: undefined } | { value?: undefined; fault: string };

const maxRounds = 30;

/** Of a union's branches, the one with the fewest complaints is the one that was meant. */
function issuesIn(raw: unknown, base: Path = []): Issue[] {
  return (isArray(raw) ? raw : []).filter(isObject).flatMap(({ path, expected, errors }) => {
    const full = [...base, ...(isArray(path) ? path.map(String) : [])];
    const branches = (isArray(errors) ? errors : []).map((branch) => issuesIn(branch, full));
    return branches.sort((a, b) => a.length - b.length)[0] ?? [{ path: full, expected }];
  });
}

export function asBoolean(value: unknown): boolean | undefined {
  if (typeof value === 'boolean') return value;
  const text = typeof value === 'string' || typeof value === 'number' ? String(value) : '';
  return /^(?:true|yes|1)$/i.test(text) || (/^(?:false|no|0)$/i.test(text) ? false : undefined);
}

/** The value as the wanted type, or undefined where its meaning is not plain. */
function converted(value: unknown, expected: unknown): unknown {
  if (value === null || value === undefined) return undefined;
  switch (expected) {
    case 'object':
    case 'record': {
      const parsed = typeof value === 'string' ? parseJson(value) : value;
      if (isObject(parsed)) return parsed === value ? undefined : parsed;
      return parsed === true || (isArray(parsed) && parsed.length === 0) ? {} : undefined;
    }
    case 'array':
      return asList(value) ?? [value];
    case 'string':
      return typeof value === 'number' || typeof value === 'boolean' ? String(value) : undefined;
    case 'number':
      return typeof value === 'string' && /^-?\d+(?:\.\d+)?$/.test(value) ? Number(value) : undefined;
    case 'boolean':
      return asBoolean(value);
    default:
      return undefined;
  }
}

function at(data: unknown, path: Path): unknown {
  return path.reduce(
    (value, key) => (isArray(value) ? value[Number(key)] : isObject(value) ? value[key] : undefined),
    data,
  );
}

/** A copy with the value at the path replaced, or taken out where the new one is undefined. */
function replaced(data: unknown, [key, ...rest]: Path, value: unknown): unknown {
  if (key === undefined) return value;
  const member = replaced(at(data, [key]), rest, value);
  if (isArray(data)) return data.toSpliced(Number(key), 1, ...(member === undefined ? [] : [member]));
  const members = Object.entries({ ...(isObject(data) && data), [key]: member });
  return Object.fromEntries(members.filter(([, kept]) => kept !== undefined));
}

export function kindOf(value: unknown): string {
  if (value === null || value === undefined) return value === null ? 'null' : 'nothing';
  return isArray(value) ? 'a list' : isObject(value) ? 'an object' : oneLine(JSON.stringify(value), 60);
}

/**
 * A wrong value is converted where its meaning is plain, and otherwise taken out. What then lacks a required part is
 * taken out in turn, so the data is lost only where something that it cannot do without is wrong.
 */
export function fit<T>(schema: StandardSchemaV1Sync<unknown, T>, given: unknown): Fitted<T> {
  let data = given;
  let missing: Path = [];
  for (let round = 0; round < maxRounds && data !== undefined; round++) {
    const outcome = schema['~standard'].validate(data);
    if (!outcome.issues) return { value: outcome.value };
    // From the last, so that taking an item out of a list does not move those that are still to be mended.
    const before = data;
    const mended = new Set<string>();
    for (const { path, expected } of issuesIn(outcome.issues).reverse()) {
      const value = at(before, path);
      const place = value === undefined ? path.slice(0, -1) : path;
      if (mended.has(String(place)) || at(data, place) === undefined) continue;
      mended.add(String(place));
      if (place.length === 0) missing = path;
      data = replaced(data, place, converted(value, expected));
    }
  }
  if (missing.length === 0) return { fault: `is ${kindOf(given)}` };
  const written = at(given, missing);
  const field = `"${oneLine(missing.join('.'), 60)}"`;
  return { fault: written === undefined ? `has no ${field}` : `has ${kindOf(written)} as its ${field}` };
}
