// Most tools take a few strings, numbers and flags. The validator takes longer over those than the rest of the gate.

import { isArray, isObject } from '../json';

const annotations = ['title', 'description', 'default', 'examples', 'format', '$schema'];
const ofRoot = new Set([...annotations, 'type', 'properties', 'required', 'additionalProperties']);
const ofProperty = new Set([...annotations, 'type']);

function hasOnly(keywords: ReadonlySet<string>, schema: object): boolean {
  return Object.keys(schema).every((key) => keywords.has(key));
}

function fitsProperty(schema: unknown, value: unknown): boolean {
  if (!isObject(schema) || typeof value === 'object' || !hasOnly(ofProperty, schema)) return false;
  return schema.type === typeof value || (schema.type === 'integer' && Number.isInteger(value));
}

/** True only for a value that fits. False says nothing, and the validator has to be asked. */
export function plainlyFits(schema: object, value: unknown): boolean {
  if (!isObject(schema) || !isObject(value) || schema.type !== 'object' || !hasOnly(ofRoot, schema))
    return false;
  const { properties = {}, required = [] } = schema;
  if (!isObject(properties) || !isArray(required)) return false;
  return (
    required.every((name) => Object.hasOwn(value, String(name))) &&
    Object.keys(value).every(
      (name) => Object.hasOwn(properties, name) && fitsProperty(properties[name], value[name]),
    )
  );
}
