import { isArray, isObject, member, sameJson } from '../json';
import type { FormSchema } from './schema';

/** Whether the value is of the kind that the schema's own control shows. */
export function fits(schema: FormSchema, value: unknown): boolean {
  if (value === undefined) return true;
  if (schema.choices) return schema.choices.some((choice) => sameJson(choice.value, value));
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
    if (item === undefined) return schema.required?.includes(name) ? score - 0.01 : score;
    // A constant is what tells the variants of a tagged union apart.
    const weight = property.choices?.length === 1 ? 100 : 1;
    return fits(property, item) ? score + weight : score - weight;
  }, 0);
}
