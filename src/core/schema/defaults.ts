import { isArray, isObject, valueAt, type JsonObject } from '../json';

/** Follows a `$ref` within the schema. One that leads elsewhere, or in a circle, gives what is known so far. */
export function resolveSchema(schema: unknown, root: unknown): JsonObject {
  let resolved = isObject(schema) ? schema : {};
  for (
    let hops = 0;
    typeof resolved.$ref === 'string' && resolved.$ref.startsWith('#') && hops < 16;
    hops++
  ) {
    const { $ref, ...rest } = resolved;
    const target = valueAt(
      root,
      $ref
        .split('/')
        .slice(1)
        .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~')),
    );
    resolved = { ...(isObject(target) ? target : {}), ...rest };
  }
  return resolved;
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
