// What JSON Schema 2020-12 allows for each keyword. Model APIs check schemas against it.
import { isArray, isObject, type JsonObject } from '../json';
import { holdsSchemaMap, typeNames } from '../schema/repair';

export const schemaMaps = [...holdsSchemaMap];
export const schemaLists = ['allOf', 'anyOf', 'oneOf'];
export const subschemas = [
  ...['items', 'unevaluatedItems', 'contains'],
  ...['additionalProperties', 'unevaluatedProperties', 'propertyNames'],
  ...['not', 'if', 'then', 'else'],
];
/** Lists in which no value may come twice. */
export const sets = ['enum', 'required', 'type'];

const isString = (value: unknown): boolean => typeof value === 'string';
const isBoolean = (value: unknown): boolean => typeof value === 'boolean';
const isCount = (value: unknown): boolean => Number.isInteger(value) && Number(value) >= 0;
const isNames = (value: unknown): value is string[] => isArray(value) && value.every(isString);
const isNameSet = (value: unknown): boolean => isNames(value) && new Set(value).size === value.length;
const isTypeName = (value: unknown): boolean => typeof value === 'string' && typeNames.has(value);

export const isSchema = (value: unknown): boolean => isObject(value) || isBoolean(value);
export const isType = (value: unknown): boolean =>
  isArray(value) ? value.length > 0 && value.every(isTypeName) : isTypeName(value);

const kinds: [keywords: string[], fits: (value: unknown) => boolean][] = [
  [['title', 'description', 'format', 'pattern', '$ref', '$comment'], isString],
  [['$id'], (value) => typeof value === 'string' && !/#./s.test(value)],
  [['uniqueItems', 'deprecated', 'readOnly', 'writeOnly'], isBoolean],
  [['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum'], (value) => typeof value === 'number'],
  [['multipleOf'], (value) => typeof value === 'number' && value > 0],
  [['Length', 'Items', 'Properties', 'Contains'].flatMap((noun) => [`min${noun}`, `max${noun}`]), isCount],
  [['required'], isNames],
  [['dependentRequired'], (value) => isObject(value) && Object.values(value).every(isNameSet)],
  [['examples'], isArray],
  [['enum', ...schemaLists], (value) => isArray(value) && value.length > 0],
  [schemaMaps, isObject],
  [subschemas, isSchema],
];
const fitting = new Map(kinds.flatMap(([keywords, fits]) => keywords.map((key) => [key, fits] as const)));

/** True for a keyword that is not known here. */
export function fitsKeyword(keyword: string, value: unknown): boolean {
  return fitting.get(keyword)?.(value) ?? true;
}

/** A copy in which each schema one level down is changed. */
export function mapSubschemas(schema: JsonObject, change: (inner: JsonObject) => JsonObject): JsonObject {
  const changeAny = (inner: unknown): unknown => (isObject(inner) ? change(inner) : inner);
  const copy = { ...schema };
  for (const [keyword, value] of Object.entries(schema)) {
    if (subschemas.includes(keyword)) copy[keyword] = changeAny(value);
    else if (schemaLists.includes(keyword) && isArray(value)) copy[keyword] = value.map(changeAny);
    else if (schemaMaps.includes(keyword) && isObject(value))
      copy[keyword] = Object.fromEntries(Object.entries(value).map(([key, item]) => [key, changeAny(item)]));
  }
  return copy;
}
