// Serialisers slip in the same few ways: null for what is absent, `[]` for an empty map, a map for a list.

import { isArray, isObject, stringsOf, type JsonObject } from '../json';

const holdsSchema = new Set(
  'items additionalItems additionalProperties unevaluatedItems unevaluatedProperties contains propertyNames not if then else'.split(
    ' ',
  ),
);
export const holdsSchemaMap = new Set([
  'properties',
  'patternProperties',
  'dependentSchemas',
  '$defs',
  'definitions',
]);
const holdsSchemaList = new Set(['anyOf', 'oneOf', 'allOf', 'prefixItems']);
/** Null is a value like any other here. */
const holdsData = new Set(['const', 'default']);
export const typeNames = new Set(['string', 'number', 'integer', 'boolean', 'object', 'array', 'null']);

const typeAliases = new Map(
  Object.entries({
    str: 'string',
    int: 'integer',
    float: 'number',
    bool: 'boolean',
    dict: 'object',
    list: 'array',
  }),
);

/** PHP writes a list with gaps as a map from index to item. */
export function asList(value: unknown): unknown[] | undefined {
  if (isArray(value)) return value;
  return isObject(value) && Object.keys(value).every((key) => /^\d+$/.test(key))
    ? Object.values(value)
    : undefined;
}

/** Undefined for a name that no value could satisfy. */
function typeOf(name: unknown): string | undefined {
  const lower = name === null ? 'null' : typeof name === 'string' ? name.toLowerCase() : '';
  return typeNames.has(lower) ? lower : typeAliases.get(lower);
}

/** An empty list of choices would refuse every value, which no server means. */
function unlessEmpty<T>(list: T[] | undefined): T[] | undefined {
  return list?.length ? list : undefined;
}

/** What is no schema at all allows any value, so that the server is the one to judge. */
function subschema(value: unknown): unknown {
  if (typeof value === 'boolean') return value;
  if (isObject(value)) return repairSchema(value);
  const type = typeOf(value ?? '');
  return type === undefined ? {} : { type };
}

function repairKeyword(key: string, value: unknown): unknown {
  if (holdsData.has(key)) return value;
  if (value === null) return undefined;
  if (key === 'items' && isArray(value) && value.length > 0) return value.map(subschema);
  if (holdsSchema.has(key)) return subschema(value);
  if (holdsSchemaMap.has(key)) {
    const members = isObject(value) ? Object.entries(value) : [];
    return Object.fromEntries(members.map(([name, member]) => [name, subschema(member)]));
  }
  if (holdsSchemaList.has(key)) return unlessEmpty(asList(value))?.map(subschema);
  if (key === 'enum') return unlessEmpty(asList(value));
  if (key === '$schema' && typeof value !== 'string') return undefined;
  if (key === 'required') return typeof value === 'boolean' ? undefined : stringsOf(asList(value) ?? value);
  if (key === 'type')
    return isArray(value) ? unlessEmpty(value.flatMap((name) => typeOf(name) ?? [])) : typeOf(value);
  return value;
}

/** A schema as its server meant it. A valid one stays equal to what it was. */
export function repairSchema(schema: JsonObject): JsonObject {
  const keywords = Object.entries(schema).map(([key, value]) => [key, repairKeyword(key, value)] as const);
  const repaired = Object.fromEntries(keywords.filter(([, value]) => value !== undefined));
  // Draft 3, and many a person, says on the property itself that it is required.
  const marked = Object.entries(isObject(schema.properties) ? schema.properties : {}).flatMap(
    ([name, member]) => (isObject(member) && member.required === true ? [name] : []),
  );
  if (marked.length > 0) repaired.required = [...new Set([...stringsOf(repaired.required), ...marked])];
  return repaired;
}
