import { isArray, isObject } from '../json';

type MaskText = (text: string) => string;

const proseKeys = new Set([
  'title',
  'description',
  'markdownDescription',
  '$comment',
  'examples',
  'instructions',
]);
/** The values under these keys are data that a call sends back, so nothing inside them is masked. */
const dataKeys = new Set(['enum', 'const', 'default']);
/**
 * The objects under these keys map names that the server chose, so a member called `description` or `enum` is not
 * a keyword.
 */
const nameMaps = new Set([
  'properties',
  'patternProperties',
  'dependentSchemas',
  'dependentRequired',
  'dependencies',
  '$defs',
  'definitions',
]);

function mapValues(object: object, change: (value: unknown, key: string) => unknown): object {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
}

function maskStrings(value: unknown, mask: MaskText): unknown {
  if (typeof value === 'string') return mask(value);
  if (isArray(value)) return value.map((item) => maskStrings(item, mask));
  return isObject(value) ? mapValues(value, (item) => maskStrings(item, mask)) : value;
}

function maskWithin(node: unknown, mask: MaskText): unknown {
  if (isArray(node)) return node.map((item) => maskWithin(item, mask));
  if (!isObject(node)) return node;
  return mapValues(node, (value, key) => {
    if (dataKeys.has(key)) return value;
    if (proseKeys.has(key)) return maskStrings(value, mask);
    if (nameMaps.has(key) && isObject(value)) return mapValues(value, (item) => maskWithin(item, mask));
    return maskWithin(value, mask);
  });
}

/** A catalogue, or a part of one, with its descriptions, titles and examples masked. What a call needs stays. */
export function maskProse<Part extends object>(part: Part, mask: MaskText): Part {
  return Object.assign({ ...part }, maskWithin(part, mask));
}
