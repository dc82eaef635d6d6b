import { format } from '@cfworker/json-schema';
import { isArray, isObject, stringsOf, type JsonObject } from '../json';
import { holdsRounded, numberFault } from '../numbers/long-numbers';
import { schemaFaults } from './check';
import { resolveSchema } from './defaults';

/** An argument that one line of text or one pick can give. */
export interface Field {
  name: string;
  title: string;
  description: string | undefined;
  required: boolean;
  kind: 'text' | 'number' | 'choice' | 'choices';
  options: { label: string; value: unknown }[];
  schema: JsonObject;
}

const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

export function labelOfValue(value: unknown): string {
  return textOf(value) ?? JSON.stringify(value);
}

/** Python servers write an optional value as `anyOf` with null. */
function withoutNull(schema: JsonObject, root: object): JsonObject {
  const { anyOf, ...rest } = schema;
  const branches = isArray(anyOf)
    ? anyOf.filter((branch) => !isObject(branch) || branch.type !== 'null')
    : [];
  return branches.length === 1 ? { ...resolveSchema(branches[0], root), ...rest } : schema;
}

function optionsOf(schema: JsonObject): Field['options'] {
  if (schema.type === 'boolean') return [false, true].map((value) => ({ label: String(value), value }));
  const names = stringsOf(schema.enumNames);
  if (isArray(schema.enum)) {
    return schema.enum.map((value, index) => ({ label: names[index] ?? labelOfValue(value), value }));
  }
  const branches = schema.oneOf ?? schema.anyOf;
  if (!isArray(branches) || !branches.every((branch) => isObject(branch) && 'const' in branch)) return [];
  return branches
    .filter(isObject)
    .map((branch) => ({ label: textOf(branch.title) ?? labelOfValue(branch.const), value: branch.const }));
}

function shapeOf(schema: JsonObject, root: object): Pick<Field, 'kind' | 'options'> | undefined {
  const isList = schema.type === 'array';
  const options = optionsOf(isList ? resolveSchema(schema.items, root) : schema);
  if (options.length > 0) return { kind: isList ? 'choices' : 'choice', options };
  if (schema.type === 'string') return { kind: 'text', options };
  return schema.type === 'number' || schema.type === 'integer' ? { kind: 'number', options } : undefined;
}

/** The fields of an object schema, or undefined when any part of it needs a real form. */
export function fieldsOf(root: object): Field[] | undefined {
  const whole = resolveSchema(root, root);
  const isOpen = whole.properties === undefined && Boolean(whole.additionalProperties);
  if (isOpen || (whole.oneOf ?? whole.anyOf ?? whole.allOf)) return undefined;
  const fields: Field[] = [];
  for (const [name, property] of Object.entries(isObject(whole.properties) ? whole.properties : {})) {
    const schema = withoutNull(resolveSchema(property, root), root);
    const shape = shapeOf(schema, root);
    if (!shape) return undefined;
    const required = stringsOf(whole.required).includes(name);
    const title = textOf(schema.title) ?? name;
    fields.push({ name, title, description: textOf(schema.description), required, schema, ...shape });
  }
  return fields;
}

/** A value as the user picked it: by its title, where it has one. */
export function titleOfValue(field: Field, value: unknown): string {
  if (isArray(value)) return value.map((item) => titleOfValue(field, item)).join(', ') || 'none';
  return field.options.find((option) => option.value === value)?.label ?? labelOfValue(value);
}

/** The default of each field that has one, by name. A number that may have been rounded by parsing is left out. */
export function defaultsOf(fields: readonly Field[]): Map<string, unknown> {
  const all = fields.map(({ name, schema }) => [name, schema.default ?? undefined] as const);
  return new Map(all.filter(([, value]) => value !== undefined && !holdsRounded(value)));
}

/** The formats that a server's form can ask for. */
const formatHints = new Map([
  ['email', 'Enter an email address.'],
  ['uri', 'Enter a whole address, such as https://example.com.'],
  ['date', 'Enter a date, such as 2030-01-31.'],
  ['date-time', 'Enter a date and time, such as 2030-01-31T09:00:00Z.'],
]);

export interface Strictness {
  checksFormats?: boolean;
}

/** What is wrong with a field's value. Undefined stands for a field that is left out. */
export function faultOf(
  field: Field,
  value: unknown,
  { checksFormats }: Strictness = {},
): string | undefined {
  if (value === undefined) return field.required ? 'It is required.' : undefined;
  const { minItems, maxItems, format: name } = field.schema;
  if (isArray(value) && typeof minItems === 'number' && value.length < minItems)
    return `Pick at least ${minItems}.`;
  if (isArray(value) && typeof maxItems === 'number' && value.length > maxItems)
    return `Pick at most ${maxItems}.`;
  const hasFormat =
    checksFormats && typeof value === 'string' && typeof name === 'string' && formatHints.has(name);
  if (hasFormat && !format[name]?.(value)) return formatHints.get(name);
  return schemaFaults(field.schema, value)[0];
}

const decimal = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;

/** The value that a typed text stands for, and what is wrong with it. */
export function readField(
  field: Field,
  text: string,
  strictness?: Strictness,
): { value: unknown; fault?: string } {
  if (field.kind !== 'number') return { value: text, fault: faultOf(field, text, strictness) };
  const value = Number(text);
  const fault = decimal.test(text.trim()) ? numberFault(text.trim()) : 'Enter a number.';
  return { value, fault: fault ?? faultOf(field, value, strictness) };
}
