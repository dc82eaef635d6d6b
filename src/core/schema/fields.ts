import { isArray, isObject, stringsOf, type JsonObject } from '../json';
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
  if (schema.type === 'boolean') return [true, false].map((value) => ({ label: String(value), value }));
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

/** The value that a typed text stands for, and what is wrong with it. */
export function readField({ kind, schema }: Field, text: string): { value: unknown; fault?: string } {
  const value = kind === 'number' ? Number(text) : text;
  if (kind === 'number' && (text.trim() === '' || !Number.isFinite(value)))
    return { value, fault: 'Enter a number.' };
  return { value, fault: schemaFaults(schema, value)[0] };
}
