import { deepEquals } from '@rjsf/utils';
import { isArray, isObject, member } from '../json';
import type { FormSchema } from './schema';

/** What a new form holds: the defaults, except inside optional objects, which they would bring into being. */
export function startingValue(schema: FormSchema, required = true): unknown {
  const { preset } = schema;
  if (schema.type === 'boolean' && !required) return undefined;
  if (preset !== undefined && !isBlank(preset) && fits(schema, preset)) return preset;
  if (!required) return undefined;
  if (schema.choices?.length === 1) return schema.choices[0]?.value;
  if (!schema.properties) return undefined;
  return Object.fromEntries(
    Object.entries(schema.properties)
      .map(([name, property]): [string, unknown] => [name, startingValue(property, requires(schema, name))])
      .filter(([, value]) => value !== undefined),
  );
}

/**
 * What the form's value stands for. An optional field left empty is left out, and a required one takes the
 * only value it can mean. An explicit `""`, `[]`, `{}` or null, which only JSON can give, stays.
 */
export function valueToSend(schema: FormSchema, value: unknown, required = true): unknown {
  if (value === undefined) return required ? impliedValue(schema) : undefined;
  if (schema.expand) return valueToSend(schema.expand(), value, required);
  const variant = schema.variants?.[variantFor(schema.variants, value)];
  if (variant) return valueToSend(variant, value, required);
  const { items, properties } = schema;
  if (items && isArray(value)) {
    return value.map(
      (item) => valueToSend(items, item === null && !items.nullable ? undefined : item) ?? null,
    );
  }
  if (!properties || !isObject(value)) return value;
  if (!required && wasCleared(value)) return undefined;
  const names = new Set([...Object.keys(properties), ...Object.keys(value)]);
  return Object.fromEntries(
    [...names]
      .map((name): [string, unknown] => {
        const property = Object.hasOwn(properties, name) ? properties[name] : undefined;
        return [name, valueToSend(property ?? {}, member(value, name), requires(schema, name))];
      })
      .filter(([, item]) => item !== undefined),
  );
}

function impliedValue(schema: FormSchema): unknown {
  if (schema.preset !== undefined) return schema.preset;
  if (schema.nullable) return null;
  if (schema.choices?.length === 1) return schema.choices[0]?.value;
  if (schema.type === 'boolean') return false;
  if (schema.type === 'array') return [];
  return schema.type === 'object' ? valueToSend(schema, {}) : undefined;
}

function wasCleared(value: unknown): boolean {
  if (!isObject(value)) return value === undefined;
  const members = Object.values(value);
  return members.length > 0 && members.every(wasCleared);
}

function isBlank(value: unknown): boolean {
  return value === '' || ((isArray(value) || isObject(value)) && Object.keys(value).length === 0);
}

function requires(schema: FormSchema, name: string): boolean {
  return schema.required?.includes(name) ?? false;
}

/** Whether the schema's own control can show the value. */
export function fits(schema: FormSchema, value: unknown): boolean {
  if (value === undefined) return true;
  if (schema.choices) return schema.choices.some((choice) => deepEquals(choice.value, value));
  switch (schema.type ?? schema.holds) {
    case 'object':
      return isObject(value);
    case 'array':
      return isArray(value);
    case 'integer':
      return typeof value === 'number';
    case undefined:
      return true;
    default:
      return typeof value === schema.type;
  }
}

/** The index of the variant that suits the value best. */
export function variantFor(variants: FormSchema[], value: unknown): number {
  if (value === undefined) return 0;
  const scores = variants.map((variant) => likeness(variant.expand?.() ?? variant, value));
  return scores.indexOf(Math.max(...scores));
}

function likeness(schema: FormSchema, value: unknown): number {
  if (!fits(schema, value)) return -Infinity;
  if (schema.items && isArray(value)) return fits(schema.items, value[0]) ? 1 : 0;
  if (!schema.properties) return schema.choices ? 2 : schema.type ? 1 : 0;
  return Object.entries(schema.properties).reduce((score, [name, property]) => {
    const item = member(value, name);
    if (item === undefined) return requires(schema, name) ? score - 0.01 : score;
    // A constant is what tells the variants of a tagged union apart.
    const weight = property.choices?.length === 1 ? 100 : 1;
    return fits(property, item) ? score + weight : score - weight;
  }, 0);
}
