import { Validator, type OutputUnit } from '@cfworker/json-schema';
import { isArray, isObject, stringsOf, valueAt, type JsonObject } from '../json';
import { shorten } from '../text';

const validators = new WeakMap<object, Validator | undefined>();

/**
 * The schema as servers apply it. Formats are advice, and they accept more than those say. Zod lists a
 * property with a default as required, and fills it in all the same.
 */
function lenient(schema: object): JsonObject {
  const copy: unknown = JSON.parse(
    JSON.stringify(schema, function (this: unknown, key, value: unknown) {
      if (key === 'format' && typeof value === 'string') return undefined;
      if (key !== 'required' || !isArray(value)) return value;
      return stringsOf(value).filter((name) => valueAt(this, ['properties', name, 'default']) === undefined);
    }),
  );
  return isObject(copy) ? copy : {};
}

/** These only say that something further in is wrong, which has a line of its own. */
const summaries = new Set(['properties', 'items', 'prefixItems', '$ref', 'allOf', 'false']);

function describe({ instanceLocation, error }: OutputUnit): string {
  const place = decodeURIComponent(instanceLocation).slice(2).replaceAll('/', '.');
  const fault = error
    .replace(/^Instance does not have required property (".*")\.$/, '$1 is required.')
    .replace(/^Property (".*") does not match additional properties schema\.$/, '$1 is not a known argument.')
    .replace(/^Instance type "(.*)" is invalid\. Expected (.*)\.$/, 'expected $2, not a value of type $1.')
    .replace(/^Instance does not match any of /, 'expected one of ')
    .replace(/^Instance /, 'it ');
  return shorten(place === '' ? fault : `${place}: ${fault}`, 400);
}

/** What is wrong with a value, a line each. A schema that cannot be used finds nothing: its server has the last word. */
export function schemaFaults(schema: object, value: unknown): string[] {
  try {
    if (!validators.has(schema)) validators.set(schema, new Validator(lenient(schema), '2020-12', false));
    const { errors = [] } = validators.get(schema)?.validate(value) ?? {};
    // The validator also blames a known property that is wrong for being an additional one.
    const failed = new Set(
      errors.filter(({ keyword }) => keyword === 'properties').map(({ error }) => /".*"/.exec(error)?.[0]),
    );
    const own = errors.filter(
      ({ keyword, error }) =>
        !summaries.has(keyword) &&
        !(keyword === 'additionalProperties' && failed.has(/".*"/.exec(error)?.[0])),
    );
    return [...new Set((own.length > 0 ? own : errors).map(describe))].slice(0, 10);
  } catch {
    validators.set(schema, undefined);
    return [];
  }
}

/** Models and typed clients write null for an optional argument that they skip. Where the schema forbids null, it is left out. */
export function withoutSkipped(schema: object, args: JsonObject): JsonObject {
  if (!Object.values(args).includes(null)) return args;
  const required = stringsOf(valueAt(schema, ['required']));
  const isSkipped = (key: string): boolean =>
    args[key] === null &&
    !required.includes(key) &&
    schemaFaults(schema, { [key]: null }).some((fault) => fault.startsWith(`${key}: `));
  return Object.fromEntries(Object.entries(args).filter(([key]) => !isSkipped(key)));
}
