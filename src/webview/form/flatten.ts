import { log } from '../../core/for-webview';
import { isArray, isObject, type JsonObject, member, pointerKeys } from '../json';

export interface Flattened {
  schema: JsonObject;
  /** The schemas that `$ref` led to on the way. */
  targets: unknown[];
}

const mostReferences = 32;

/** One level of a schema, with its `$ref` and `allOf` merged in. Unresolved references are ignored. */
export function flatten(source: unknown, root: object): Flattened {
  const targets: unknown[] = [];
  const visit = (node: unknown): JsonObject => {
    if (!isObject(node)) return {};
    const { $ref, allOf, ...own } = node;
    const parts = isArray(allOf) ? [...allOf] : [];
    const target = typeof $ref === 'string' ? resolve($ref, root) : undefined;
    if (target !== undefined && !targets.includes(target) && targets.length < mostReferences) {
      targets.push(target);
      parts.unshift(target);
    }
    return [...parts.map(visit), own].reduce(merge);
  };
  return { schema: visit(source), targets };
}

/** Enough of an intersection to draw a form. The arguments are checked against the original. */
export function merge(base: JsonObject, over: JsonObject): JsonObject {
  const merged = { ...base, ...over };
  const { properties } = base;
  if (isObject(properties) && isObject(over.properties)) {
    const joined = Object.entries(over.properties).map(([name, schema]): [string, unknown] => [
      name,
      Object.hasOwn(properties, name) ? { allOf: [properties[name], schema] } : schema,
    ]);
    merged.properties = { ...properties, ...Object.fromEntries(joined) };
  }
  if (isArray(base.required) && isArray(over.required))
    merged.required = [...base.required, ...over.required];
  return merged;
}

function resolve(reference: string, root: object): unknown {
  if (reference !== '#' && !reference.startsWith('#/')) return undefined;
  try {
    return pointerKeys(reference).reduce<unknown>(
      (node, key) => (isArray(node) ? node[Number(key)] : member(node, key)),
      root,
    );
  } catch (error) {
    log.debug('A reference in the schema cannot be read', error);
    return undefined;
  }
}
