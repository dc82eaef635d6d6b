import { encodePointer, Validator, type OutputUnit } from '@cfworker/json-schema';
import { isArray, isObject, stringsOf, valueAt, type JsonObject } from '../json';
import { shorten } from '../text';
import { resolveSchema } from './defaults';

const validators = new WeakMap<object, Validator | undefined>();

/** The validator writes each key into a URL, and throws on half of a surrogate pair. */
function wellFormed(key: string): string {
  return key.replace(/\p{Surrogate}/gu, '\ufffd');
}

function withWellFormedKeys(_key: string, value: unknown): unknown {
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [wellFormed(key), item]));
}

/** Python and Go accept patterns that JavaScript does not. */
function isUsablePattern(pattern: string): boolean {
  try {
    new RegExp(pattern, 'u');
    return true;
  } catch {
    return false;
  }
}

/**
 * The schema as servers apply it. Formats are advice, and they accept more than those say. Zod lists a
 * property with a default as required, and fills it in all the same.
 */
function lenient(schema: object): JsonObject {
  const copy: unknown = JSON.parse(
    JSON.stringify(schema, function (this: unknown, key, value: unknown) {
      if (key === 'format' && typeof value === 'string') return undefined;
      if (key === 'pattern' && typeof value === 'string' && !isUsablePattern(value)) return undefined;
      if (key !== 'required' || !isArray(value)) return value;
      return stringsOf(value).filter((name) => valueAt(this, ['properties', name, 'default']) === undefined);
    }),
    withWellFormedKeys,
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

function validatorOf(schema: object): Validator | undefined {
  if (!validators.has(schema)) {
    try {
      validators.set(schema, new Validator(lenient(schema), '2020-12', false));
    } catch {
      validators.set(schema, undefined);
    }
  }
  return validators.get(schema);
}

/** Where the schema cannot be used on this value, nothing is found: its server has the last word. */
function errorsOf(schema: object, value: unknown, isRetry = false): OutputUnit[] {
  try {
    return validatorOf(schema)?.validate(value).errors ?? [];
  } catch (error) {
    if (isRetry || !(error instanceof URIError)) return [];
    return errorsOf(schema, JSON.parse(JSON.stringify(value), withWellFormedKeys), true);
  }
}

/** What is wrong with a value, a line each. */
export function schemaFaults(schema: object, value: unknown): string[] {
  const errors = errorsOf(schema, value);
  if (errors.length === 0) return [];
  // The validator also blames a known property that is wrong for being an additional one.
  const failed = new Set(
    errors.filter(({ keyword }) => keyword === 'properties').map(({ error }) => /".*"/.exec(error)?.[0]),
  );
  const own = errors.filter(
    ({ keyword, error }) =>
      !summaries.has(keyword) && !(keyword === 'additionalProperties' && failed.has(/".*"/.exec(error)?.[0])),
  );
  return [...new Set((own.length > 0 ? own : errors).map(describe))].slice(0, 10);
}

/** Models and typed clients write null for an optional argument that they skip. Where the schema forbids null, it is left out. */
export function withoutSkipped(schema: object, args: JsonObject): JsonObject {
  if (!Object.values(args).includes(null)) return args;
  const required = stringsOf(resolveSchema(schema, schema).required);
  const refused = new Set(
    errorsOf(schema, args)
      .filter(({ keyword }) => !summaries.has(keyword))
      .map(({ instanceLocation }) => instanceLocation),
  );
  const isSkipped = (key: string): boolean =>
    args[key] === null && !required.includes(key) && refused.has(`#/${encodePointer(wellFormed(key))}`);
  return Object.fromEntries(Object.entries(args).filter(([key]) => !isSkipped(key)));
}
