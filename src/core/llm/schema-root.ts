import { unescape } from 'node:querystring';
import { isDeepStrictEqual } from 'node:util';
import { isArray, isObject, stringsOf, type JsonObject } from '../json';

const combiners = ['allOf', 'anyOf', 'oneOf'];

/** Model APIs take nothing at the root but a plain object. */
export const refusedAtRoot = ['$ref', ...combiners, 'enum', 'const', 'not', 'if', 'then', 'else'];

/** A limit is needed because references can form a cycle, or multiply. */
const maxBranches = 200;

interface Shape {
  properties: [name: string, schema: unknown][];
  required: string[];
  /** Sentences that state what the alternatives required, since one flat object cannot express that. */
  hints: string[];
}

/** The keys along the path of a `$ref`. */
export function keysOf(reference: string): string[] {
  const steps = reference.split('/').slice(1);
  return steps.map((step) => unescape(step).replaceAll('~1', '/').replaceAll('~0', '~'));
}

/** What a `$ref` within the schema points at. */
export function targetOf(reference: string, root: JsonObject): unknown {
  if (reference !== '#' && !reference.startsWith('#/')) return undefined;
  let target: unknown = root;
  for (const key of keysOf(reference)) {
    if (isArray(target)) target = target[Number(key)];
    else target = isObject(target) && Object.hasOwn(target, key) ? target[key] : undefined;
  }
  return target;
}

/** The root as one object that has the properties of all its branches. */
export function flattenRoot(root: JsonObject): JsonObject {
  let branches = 0;
  const shapeOf = (schema: unknown): Shape => {
    if (!isObject(schema) || branches++ > maxBranches) return { properties: [], required: [], hints: [] };
    const own: Shape = {
      properties: isObject(schema.properties) ? Object.entries(schema.properties) : [],
      required: stringsOf(schema.required),
      hints: [],
    };
    const conditional = [schema.then, schema.else].filter(isObject).map(shapeOf);
    const shapes = [
      own,
      ...(typeof schema.$ref === 'string' ? [shapeOf(targetOf(schema.$ref, root))] : []),
      ...(isArray(schema.allOf) ? schema.allOf.map(shapeOf) : []),
      ...[schema.anyOf, schema.oneOf].filter(isArray).map((choices) => eitherOf(choices.map(shapeOf))),
      ...conditional.map((shape) => ({ ...shape, required: [], hints: [] })),
    ];
    return {
      properties: joinProperties(shapes, (schemas) => schemas.reduce(overlay)),
      required: [...new Set(shapes.flatMap(({ required }) => required))],
      hints: shapes.flatMap(({ hints }) => hints),
    };
  };

  const { properties, required, hints } = shapeOf(root);
  const description = [...stringsOf(root.description), ...hints].join(' ');
  return {
    ...Object.fromEntries(Object.entries(root).filter(([key]) => !refusedAtRoot.includes(key))),
    ...(description !== '' && { description }),
    properties: Object.fromEntries(properties),
    ...(required.length > 0 && { required }),
  };
}

function eitherOf(choices: Shape[]): Shape {
  const required = (choices[0]?.required ?? []).filter((name) =>
    choices.every((choice) => choice.required.includes(name)),
  );
  const extras = choices.map((choice) => choice.required.filter((name) => !required.includes(name)));
  const isDemanding = extras.length > 1 && extras.every((names) => names.length > 0);
  return {
    properties: joinProperties(choices, (schemas) => (schemas.length > 1 ? { anyOf: schemas } : schemas[0])),
    required,
    hints: isDemanding ? [`Give ${extras.map((names) => names.join(' and ')).join(', or ')}.`] : [],
  };
}

function joinProperties(shapes: Shape[], join: (schemas: unknown[]) => unknown): Shape['properties'] {
  const byName = new Map<string, unknown[]>();
  for (const [name, schema] of shapes.flatMap(({ properties }) => properties)) {
    const known = byName.get(name) ?? [];
    if (!known.some((other) => isDeepStrictEqual(other, schema))) byName.set(name, [...known, schema]);
  }
  return [...byName].map(([name, schemas]) => [name, join(schemas)]);
}

/**
 * Merges two schemas that both apply. If both use a keyword the first wins, which can only make the result more
 * permissive.
 */
function overlay(first: unknown, second: unknown): unknown {
  return isObject(first) && isObject(second) ? { ...second, ...first } : first;
}
