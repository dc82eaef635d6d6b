// The tool panel's page uses this file too, so it must not import from Node.

/** With these a check can take exponential time, or time that grows with the length of a string. */
const unboundedKeywords = new Set(['$ref', '$recursiveRef', '$dynamicRef', 'pattern', 'patternProperties']);
const maxSchemaNodes = 500;
const maxValueNodes = 100;
const maxValueCharacters = 100_000;

const smallSchemas = new WeakMap<object, boolean>();

function isSmall(
  data: unknown,
  maxNodes: number,
  isAllowed: (key: string, value: unknown) => boolean,
): boolean {
  const pending = [data];
  for (const node of pending) {
    if (typeof node !== 'object' || node === null) continue;
    if (Array.isArray(node) && node.length > maxNodes) return false;
    for (const [key, value] of Object.entries(node))
      if (pending.push(value) > maxNodes || !isAllowed(key, value)) return false;
  }
  return true;
}

/** Whether checking the value is sure to be quick. Most checks are, and are spared the cost of a time limit. */
export function isQuickToCheck(schema: object, value: unknown): boolean {
  let isPlain = smallSchemas.get(schema);
  if (isPlain === undefined) {
    isPlain = isSmall(schema, maxSchemaNodes, (key) => !unboundedKeywords.has(key));
    smallSchemas.set(schema, isPlain);
  }
  const isShort = (_key: string, item: unknown): boolean =>
    typeof item !== 'string' || item.length <= maxValueCharacters;
  return isPlain && isShort('', value) && isSmall(value, maxValueNodes, isShort);
}
