// Model APIs refuse a whole request for one property named `$top` or `tags[]`. Such a property is offered under
// an alias, and gets its real name back before the rules see the call.
import { CallError } from '../calls/call';
import { fingerprint, isArray, isObject, stringsOf, type JsonObject } from '../json';
import { oneLine } from '../text';
import { mapSubschemas, schemaLists, schemaMaps } from './schema-keywords';
import { keysOf, targetOf } from './schema-root';

/** The alias of each real name that needs one. */
export type Aliases = ReadonlyMap<string, string>;

const maxNameLength = 64;
const acceptedName = /^[\w.-]{1,64}$/;
/** The keywords whose keys are names of properties. */
const keyedByName = ['properties', 'dependentSchemas', 'dependentRequired'];

/** No alias is a real name anywhere in the schema, so a key in a call has only one meaning. */
export function aliasesOf(root: JsonObject): Aliases {
  const names = new Set<string>();
  const collect = (schema: JsonObject): JsonObject => {
    for (const name of Object.keys(isObject(schema.properties) ? schema.properties : {})) names.add(name);
    for (const name of stringsOf(schema.required)) names.add(name);
    return mapSubschemas(schema, collect);
  };
  collect(root);
  const aliases = new Map<string, string>();
  for (const name of [...names].filter((each) => !acceptedName.test(each))) {
    const words =
      name
        .normalize('NFKD')
        .replace(/\p{M}/gu, '')
        .match(/[\w.-]+/g) ?? [];
    const plain = words.join('_');
    let alias = plain;
    for (let seed = name; !acceptedName.test(alias) || names.has(alias); seed += '+')
      alias = `${plain.slice(0, maxNameLength - 7) || 'arg'}_${fingerprint(seed).slice(0, 6)}`;
    names.add(alias);
    aliases.set(name, alias);
  }
  return aliases;
}

export function withAliases(root: JsonObject, aliases: Aliases): JsonObject {
  const aliasOf = (name: string): string => aliases.get(name) ?? name;
  const aliasedEntry = (keyword: string, name: string, value: unknown): [string, unknown] => {
    if (keyword === 'dependentRequired') return [aliasOf(name), stringsOf(value).map(aliasOf)];
    // The tool's description speaks of the real name.
    return [aliasOf(name), keyword === 'properties' && aliases.has(name) ? labelled(value, name) : value];
  };
  const rename = (given: JsonObject): JsonObject => {
    const schema = mapSubschemas(given, rename);
    for (const keyword of keyedByName) {
      const map = schema[keyword];
      if (isObject(map))
        schema[keyword] = Object.fromEntries(
          Object.entries(map).map((each) => aliasedEntry(keyword, ...each)),
        );
    }
    if (isArray(schema.required)) schema.required = stringsOf(schema.required).map(aliasOf);
    if (typeof schema.$ref === 'string') schema.$ref = aliasedReference(schema.$ref, aliases);
    return schema;
  };
  return aliases.size > 0 ? rename(root) : root;
}

function labelled(schema: unknown, name: string): unknown {
  if (!isObject(schema)) return schema;
  const label = `Stands for "${oneLine(name, 200)}".`;
  return { ...schema, description: [label, ...stringsOf(schema.description)].join(' ') };
}

function aliasedReference(reference: string, aliases: Aliases): string {
  const keys = keysOf(reference);
  let map: string | undefined;
  const steps = reference.split('/').map((step, index) => {
    const key = keys[index - 1] ?? '';
    const alias = map !== undefined && keyedByName.includes(map) ? aliases.get(key) : undefined;
    map = map === undefined && schemaMaps.includes(key) ? key : undefined;
    return alias ?? step;
  });
  return steps.join('/');
}

/**
 * Replaces an alias only where the schema has that property, since the keys of a free-form map are data. A real
 * name is taken as well. Throws a `CallError` if both are given.
 */
export function withoutAliases(args: JsonObject, root: JsonObject, aliases: Aliases): JsonObject {
  const realNames = new Map([...aliases].map(([name, alias]) => [alias, name]));
  const inObject = (value: JsonObject, given: unknown[]): JsonObject => {
    const schemas = withBranches(given, root);
    const isNamed = (name: string): boolean =>
      schemas.some(
        (schema) => ownSchemaOf(schema, name) !== undefined || stringsOf(schema.required).includes(name),
      );
    const entries = Object.entries(value).map(([key, item]): [string, unknown] => {
      const real = realNames.get(key);
      const name = real !== undefined && isNamed(real) ? real : key;
      if (name !== key && Object.hasOwn(value, name))
        throw new CallError(
          'arguments',
          `"${key}" stands for "${oneLine(name, 200)}". Give only one of them.`,
        );
      const inner = schemas.flatMap((schema) => ownSchemaOf(schema, name) ?? otherSchemasOf(schema));
      return [name, inValue(item, inner)];
    });
    return Object.fromEntries(entries);
  };
  const inValue = (value: unknown, given: unknown[]): unknown => {
    if (!given.some(isObject)) return value;
    if (isObject(value)) return inObject(value, given);
    if (!isArray(value)) return value;
    const inner = withBranches(given, root).flatMap(({ items, contains }) => [items, contains]);
    return value.map((item) => inValue(item, inner));
  };
  return inObject(args, [root]);
}

function ownSchemaOf({ properties }: JsonObject, name: string): unknown {
  return isObject(properties) && Object.hasOwn(properties, name) ? properties[name] : undefined;
}

function otherSchemasOf({ additionalProperties, patternProperties }: JsonObject): unknown[] {
  return [additionalProperties, ...Object.values(isObject(patternProperties) ? patternProperties : {})];
}

/** Every schema that may describe the same value, once each, so that references cannot loop or multiply. */
function withBranches(given: unknown[], root: JsonObject): JsonObject[] {
  const schemas = new Set(given.filter(isObject));
  for (const schema of schemas) {
    const branches = [
      typeof schema.$ref === 'string' && targetOf(schema.$ref, root),
      ...[...schemaLists, 'if', 'then', 'else'].flatMap((keyword) => schema[keyword]),
      ...Object.values(isObject(schema.dependentSchemas) ? schema.dependentSchemas : {}),
    ];
    for (const branch of branches.filter(isObject)) schemas.add(branch);
  }
  return [...schemas];
}
