// Makes data fit a schema of the SDK, led by that schema's own complaints, so that no field needs code of its own.

import type { StandardSchemaV1Sync } from '@modelcontextprotocol/client';
import { isArray, isObject, parseJson, type JsonObject } from '../../json';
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

const maxRounds = 20;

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

/** Replaces the value at the path, or takes it out where the new one is undefined. */
function replace(data: unknown, path: Path, value: unknown): void {
  const parent = at(data, path.slice(0, -1));
  const key = path.at(-1) ?? '';
  if (isArray(parent)) parent.splice(Number(key), 1, ...(value === undefined ? [] : [value]));
  else if (isObject(parent) && value === undefined) Reflect.deleteProperty(parent, key);
  else if (isObject(parent)) parent[key] = value;
}

export function kindOf(value: unknown): string {
  if (value === null || value === undefined) return value === null ? 'null' : 'nothing';
  return isArray(value) ? 'a list' : isObject(value) ? 'an object' : oneLine(JSON.stringify(value), 60);
}

/**
 * A wrong value is converted where its meaning is plain, and otherwise taken out. What then lacks a required part is
 * taken out in turn, so the data is lost only where something that it cannot do without is wrong.
 */
export function fit<T>(schema: StandardSchemaV1Sync<unknown, T>, given: JsonObject): Fitted<T> {
  let data: unknown = given;
  let missing: Path | undefined;
  for (let round = 0; !missing; round++) {
    const outcome = schema['~standard'].validate(data);
    if (!outcome.issues) return { value: outcome.value };
    if (round === maxRounds) return { fault: 'has too many faults' };
    if (round === 0) {
      // Nulls are the usual fault, and go all at once. From here on a copy is changed.
      data = parseJson(JSON.stringify(given, (_key, value: unknown) => value ?? undefined));
      continue;
    }
    // Where faults keep coming, ever larger parts are taken out.
    const depth = round < maxRounds - 4 ? Infinity : round < maxRounds - 2 ? 2 : 1;
    const issues = issuesIn(outcome.issues).map(({ path, expected }) => {
      const value = path.length > depth ? null : at(data, path);
      return { path, place: value === undefined ? path.slice(0, -1) : path.slice(0, depth), value, expected };
    });
    const mended = new Set<string>();
    // From the last, so that taking an item out of a list does not move those that are still to be mended.
    for (const { path, place, value, expected } of issues.reverse()) {
      // The SDK ends a long list of complaints with one about the whole.
      if (mended.has(String(place)) || (expected === undefined && path.length === 0)) continue;
      mended.add(String(place));
      if (place.length === 0) missing = path;
      else replace(data, place, converted(value, expected));
    }
  }
  const written = at(given, missing);
  const field = `"${oneLine(missing.join('.'), 60)}"`;
  return { fault: written === undefined ? `has no ${field}` : `has ${kindOf(written)} as its ${field}` };
}
