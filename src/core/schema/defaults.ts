import { isArray, isObject, valueAt, type JsonObject } from '../json';

function keysOf(reference: string): string[] {
  return reference
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
}

/** Follows a `$ref` within the schema. For an external or circular reference, returns what was resolved so far. */
export function resolveSchema(schema: unknown, root: unknown): JsonObject {
  let resolved = isObject(schema) ? schema : {};
  for (
    let hops = 0;
    typeof resolved.$ref === 'string' && resolved.$ref.startsWith('#') && hops < 16;
    hops++
  ) {
    const { $ref, ...rest } = resolved;
    const target = valueAt(root, keysOf($ref));
    resolved = { ...(isObject(target) ? target : {}), ...rest };
  }
  return resolved;
}

export interface DeclaredProperties {
  /** A name can come more than once, from several branches. */
  properties: [name: string, schema: JsonObject][];
  /** False when a reference could not be followed, so there may be more. */
  isComplete: boolean;
}

const declared = new WeakMap<object, DeclaredProperties>();

/** Every top-level property that a schema names: its own, those of a `$ref`, and those of any branch. */
export function declaredProperties(root: object): DeclaredProperties {
  const known = declared.get(root);
  if (known) return known;
  const found: DeclaredProperties = { properties: [], isComplete: true };
  const entriesOf = (value: unknown): [string, unknown][] => Object.entries(isObject(value) ? value : {});
  const parts = new Set<unknown>([root]);
  for (const part of parts) {
    if (!isObject(part)) continue;
    for (const [name, property] of entriesOf(part.properties))
      found.properties.push([name, resolveSchema(property, root)]);
    for (const [name, value] of entriesOf(part.default)) found.properties.push([name, { default: value }]);
    const dependent = [...entriesOf(part.dependentSchemas), ...entriesOf(part.dependencies)];
    for (const [, branch] of dependent) parts.add(branch);
    for (const branch of [part.allOf, part.anyOf, part.oneOf, part.then, part.else].flat()) parts.add(branch);
    const reference = part.$ref ?? part.$dynamicRef;
    if (typeof reference !== 'string') continue;
    const target = /^#(?:\/|$)/.test(reference) ? valueAt(root, keysOf(reference)) : undefined;
    found.isComplete &&= target !== undefined;
    parts.add(target);
  }
  declared.set(root, found);
  return found;
}

/** The arguments with the schema's defaults where they are missing, in nested objects and lists too. */
export function withDefaults(schema: unknown, args: JsonObject, root = schema): JsonObject {
  const fill = (part: JsonObject, value: unknown): unknown => {
    if (isArray(value)) return value.map((item) => fill(resolveSchema(part.items, root), item));
    return isObject(value) ? withDefaults(part, value, root) : value;
  };
  const { properties } = resolveSchema(schema, root);
  const filled = Object.entries(isObject(properties) ? properties : {}).flatMap(([key, property]) => {
    const part = resolveSchema(property, root);
    const given = valueAt(args, [key]);
    const value = given === undefined ? structuredClone(part.default) : fill(part, given);
    return value === undefined ? [] : [[key, value] as const];
  });
  return { ...args, ...Object.fromEntries(filled) };
}
