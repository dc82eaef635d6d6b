import { dereference, encodePointer, validate, type OutputUnit, type Schema } from '@cfworker/json-schema';
import { errorKindOf } from '../errors';
import { isArray, isObject, stringsOf, valueAt, type JsonObject } from '../json';
import { log } from '../log';
import { shorten } from '../text';
import { isQuickToCheck } from './cost';
import { resolveSchema } from './defaults';
import { plainlyFits } from './flat';
import { withinTimeLimit } from './time-limit';

type Validator = (value: unknown, stopsAtFirst: boolean) => OutputUnit[];

const validators = new WeakMap<object, Validator | undefined>();
/** A call is decided anew at every change while it waits, and a slow check should cost it only once. */
const slowChecks = new WeakMap<object, { schema: object; errors: OutputUnit[] }>();
const maxErrors = 200;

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
  } catch (error) {
    if (error instanceof SyntaxError) return false;
    throw error;
  }
}

/**
 * Relaxes the schema to what servers really enforce. They treat `format` as advice. Zod lists a property with a
 * default as required, but fills it in when it is missing.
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

/** Errors with these keywords only say that a nested value is wrong, and that value has its own error. */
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

const loggedSchemas = new WeakSet<object>();

/** Logs once for each schema, since values are checked at every call and every keystroke. */
function logUnusable(schema: object, error: unknown): void {
  if (loggedSchemas.has(schema)) return;
  loggedSchemas.add(schema);
  log.debug(
    "A server's schema cannot be applied, so checking the value is left to the server",
    errorKindOf(error),
  );
}

function validatorOf(schema: object): Validator | undefined {
  if (!validators.has(schema)) {
    try {
      const relaxed: Schema = lenient(schema);
      const lookup = dereference(relaxed);
      validators.set(schema, (value, stopsAtFirst) =>
        validate(value, relaxed, '2020-12', lookup, stopsAtFirst).errors.slice(0, maxErrors),
      );
    } catch (error) {
      logUnusable(schema, error);
      validators.set(schema, undefined);
    }
  }
  return validators.get(schema);
}

/** Returns no errors if the schema cannot be applied to this value, and leaves the check to the server. */
function applySchema(schema: object, value: unknown, stopsAtFirst: boolean, isRetry = false): OutputUnit[] {
  try {
    return validatorOf(schema)?.(value, stopsAtFirst) ?? [];
  } catch (error) {
    if (isRetry || !(error instanceof URIError)) {
      logUnusable(schema, error);
      return [];
    }
    return applySchema(schema, JSON.parse(JSON.stringify(value), withWellFormedKeys), stopsAtFirst, true);
  }
}

/** Returns no errors either when the time runs out before one is found. */
function errorsOf(schema: object, value: unknown): OutputUnit[] {
  if (plainlyFits(schema, value)) return [];
  if (isQuickToCheck(schema, value)) return applySchema(schema, value, false);
  const known = isObject(value) ? slowChecks.get(value) : undefined;
  if (known?.schema === schema) return known.errors;
  let errors: OutputUnit[] = [];
  const isDone = withinTimeLimit(() => {
    // To find every error, each branch of a union is followed to its end, so that is done only where there is one.
    errors = applySchema(schema, value, true);
    if (errors.length > 0) errors = applySchema(schema, value, false);
    return true;
  });
  if (!isDone && errors.length === 0)
    log.info('Checking a value took too long, so that is left to the server');
  if (isObject(value)) slowChecks.set(value, { schema, errors });
  return errors;
}

/** What is wrong with a value, a line each. */
export function schemaFaults(schema: object, value: unknown): string[] {
  const errors = errorsOf(schema, value);
  if (errors.length === 0) return [];
  // When a known property is invalid, the validator also reports it as an additional property. Drop that error.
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
  if (!Object.keys(args).some(isSkipped)) return args;
  return Object.fromEntries(Object.entries(args).filter(([key]) => !isSkipped(key)));
}
