import { holdsRounded } from '../../core/for-webview';
import { isArray, isObject, type JsonObject, member } from '../json';
import { flatten, merge } from './flatten';

/**
 * The part of JSON Schema that the form draws, with no references, conditions or limits.
 * A schema with no `type`, `variants` or `expand` is edited as JSON text.
 */
export interface FormSchema {
  title?: string;
  description?: string;
  type?: 'string' | 'number' | 'integer' | 'boolean' | 'object' | 'array';
  properties?: Record<string, FormSchema>;
  required?: string[];
  items?: FormSchema;
  maxItems?: number;
  choices?: { label: string; value: unknown }[];
  variants?: FormSchema[];
  /** Converts a recursive or deeply referenced schema on demand. */
  expand?: () => FormSchema;
  /** What JSON text should hold, where the schema says. */
  holds?: 'object' | 'array';
  /** The schema's `default`. */
  preset?: unknown;
  /** The schema's `format`. */
  notation?: string;
  nullable?: boolean;
}

interface Walk {
  root: object;
  ancestors: unknown[];
  depth: number;
  budget: { references: number };
}

const scalars = ['string', 'number', 'integer', 'boolean'] as const;
const deepest = 16;
const referencesAtOnce = 100;

/** Undefined when the schema gives no usable form. */
export function formSchemaOf(inputSchema: object): FormSchema | undefined {
  const { schema } = flatten(inputSchema, inputSchema);
  const form = convert(inputSchema, startWalk(inputSchema, [inputSchema]));
  if (form.type === 'object' || form.variants?.every(({ type }) => type === 'object')) return form;
  const saysMore = ['additionalProperties', 'patternProperties', 'anyOf', 'oneOf', 'if'].some(
    (keyword) => schema[keyword],
  );
  const takesNothing =
    !saysMore &&
    namesOf(schema).length === 0 &&
    (form.holds === 'object' || Object.keys(inputSchema).length === 0);
  return takesNothing ? { type: 'object', properties: {} } : undefined;
}

function startWalk(root: object, ancestors: unknown[] = []): Walk {
  return { root, ancestors, depth: 0, budget: { references: referencesAtOnce } };
}

function convert(source: unknown, walk: Walk): FormSchema {
  const { schema, targets } = flatten(source, walk.root);
  const notes = notesOf(schema);
  if (walk.depth > deepest) return { ...notes, nullable: false };
  walk.budget.references -= targets.length;
  const nests = ['properties', 'items', 'anyOf', 'oneOf'].some((keyword) => keyword in schema);
  const postponed = targets.some((target) => walk.budget.references < 0 || walk.ancestors.includes(target));
  if (nests && postponed && walk.depth > 0) {
    return { ...notes, expand: () => convert(source, startWalk(walk.root)) };
  }
  const inner = { ...walk, ancestors: [...walk.ancestors, ...targets], depth: walk.depth + 1 };
  return { nullable: false, ...shapeOf(schema, inner), ...notes };
}

function notesOf(schema: JsonObject): FormSchema {
  return {
    ...(typeof schema.title === 'string' && { title: schema.title }),
    ...(typeof schema.description === 'string' && { description: schema.description }),
    ...(typeof schema.format === 'string' && { notation: schema.format }),
    // A long number in a schema was rounded when it was read, so it must not be offered.
    ...(schema.default !== undefined &&
      schema.default !== null &&
      !holdsRounded(schema.default) && { preset: schema.default }),
  };
}

function shapeOf(schema: JsonObject, walk: Walk): FormSchema {
  const values = 'const' in schema ? [schema.const] : schema.enum;
  if (isArray(values) && values.some((value) => value !== null) && !holdsRounded(values)) {
    const choices = values
      .filter((value) => value !== null)
      .map((value) => ({ label: textOf(value), value }));
    return { ...choiceOf(choices), nullable: values.includes(null) };
  }

  const { anyOf, oneOf, ...shared } = schema;
  const options = anyOf ?? oneOf;
  const addsShape = (option: unknown): boolean =>
    ['type', 'properties', 'const', 'enum', '$ref', 'anyOf', 'oneOf', 'allOf'].some(
      (keyword) => member(option, keyword) !== undefined,
    );
  if (isArray(options) && options.some(addsShape)) {
    const { title, description, default: preset, ...inherited } = shared;
    // Zod writes `undefined` as `{ not: {} }`.
    const possible = options.filter((option) => addsShape(option) || member(option, 'not') === undefined);
    return unionOf(
      possible.map((option) => ({ allOf: [inherited, option] })),
      walk,
    );
  }
  if (isArray(schema.type)) {
    return unionOf(
      schema.type.map((type) => merge(shared, { type })),
      walk,
    );
  }

  const type = schema.type ?? (schema.properties ? 'object' : schema.items ? 'array' : undefined);
  if (type === 'object') return objectOf(schema, walk);
  if (type === 'array') return arrayOf(schema, walk);
  return { type: scalars.find((scalar) => scalar === type) };
}

function choiceOf(choices: NonNullable<FormSchema['choices']>): FormSchema {
  // A dropdown shows 1 and "1" alike and trims its labels, so use JSON labels if two would look the same.
  const looks = new Set(choices.map(({ label }) => label.trim().replace(/\s+/g, ' ')));
  const asJson = choices.map(({ value }) => ({ label: JSON.stringify(value), value }));
  return { type: 'string', choices: looks.size < choices.length ? asJson : choices };
}

function unionOf(options: JsonObject[], walk: Walk): FormSchema {
  const present = options.filter((option) => flatten(option, walk.root).schema.type !== 'null');
  const converted = present.map((option) => convert(option, walk));
  const nullable = present.length < options.length || converted.some((variant) => variant.nullable);
  const variants = converted.flatMap((variant) => variant.variants ?? [variant]);
  const [first] = variants;
  if (!first) return { nullable };
  if (variants.length === 1) return { ...first, nullable };
  if (variants.every(({ choices }) => choices)) {
    const choices = variants.flatMap(({ choices = [], title }) =>
      choices.map((choice) => (title && choices.length === 1 ? { ...choice, label: title } : choice)),
    );
    return { ...choiceOf(choices), nullable };
  }
  if (variants.every(({ type, choices }) => type === 'string' && !choices))
    return { type: 'string', nullable };
  if (variants.every(({ type }) => type === 'number' || type === 'integer'))
    return { type: 'number', nullable };
  return { variants, nullable };
}

function objectOf(schema: JsonObject, walk: Walk): FormSchema {
  const names = namesOf(schema);
  if (names.length === 0) return { holds: 'object' };
  return {
    type: 'object',
    properties: Object.fromEntries(
      names.map((name) => [name, convert(member(schema.properties, name), walk)]),
    ),
    required: requiredOf(schema),
  };
}

function arrayOf(schema: JsonObject, walk: Walk): FormSchema {
  if (!isObject(schema.items) || schema.prefixItems) return { holds: 'array' };
  const items = convert(schema.items, walk);
  return { type: 'array', items, ...(typeof schema.maxItems === 'number' && { maxItems: schema.maxItems }) };
}

function requiredOf(schema: JsonObject): string[] {
  return isArray(schema.required) ? schema.required.filter((name) => typeof name === 'string') : [];
}

function namesOf(schema: JsonObject): string[] {
  const declared = isObject(schema.properties) ? Object.keys(schema.properties) : [];
  return [...new Set([...declared, ...requiredOf(schema)])];
}

export function textOf(value: unknown): string {
  return typeof value === 'string' && value !== '' ? value : JSON.stringify(value);
}
