import { isArray, isObject, stringsOf, type JsonObject } from '../json';
import { flattenRoot, refusedAtRoot, targetOf } from './schema-root';

const types = new Set(['object', 'array', 'string', 'number', 'integer', 'boolean', 'null']);
const schemaMaps = ['properties', 'patternProperties', 'dependentSchemas', '$defs', 'definitions'];
const schemaLists = ['allOf', 'anyOf', 'oneOf'];
const subschemas = [
  'items',
  'additionalProperties',
  'propertyNames',
  'contains',
  'not',
  'if',
  'then',
  'else',
];

const isString = (value: unknown): boolean => typeof value === 'string';
const isNumber = (value: unknown): boolean => typeof value === 'number';
const isFilledList = (value: unknown): boolean => isArray(value) && value.length > 0;
const isSchema = (value: unknown): boolean => isObject(value) || typeof value === 'boolean';
const isTypeName = (value: unknown): boolean => typeof value === 'string' && types.has(value);
const isType = (value: unknown): boolean =>
  isArray(value) ? value.length > 0 && value.every(isTypeName) : isTypeName(value);

/** APIs check schemas against JSON Schema 2020-12, where these keywords take values of one kind only. */
const kinds: [keywords: string[], fits: (value: unknown) => boolean][] = [
  [['title', 'description', 'format', 'pattern', '$ref'], isString],
  [['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf'], isNumber],
  [['minLength', 'maxLength', 'minItems', 'maxItems'], isNumber],
  [['required'], (value) => isArray(value) && value.every(isString)],
  [['examples'], isArray],
  [['enum', ...schemaLists], isFilledList],
  [schemaMaps, isObject],
  [subschemas, isSchema],
];
const fitting = new Map(kinds.flatMap(([keywords, fits]) => keywords.map((key) => [key, fits] as const)));

/** Matches references to parts of the schema that the rewriting moves or removes. */
const movedTarget = /^#\/(?:allOf|anyOf|oneOf|if|then|else)(?:\/|$)|\/(?:items|prefixItems)\/\d/;

const maxDepth = 64;
const maxInlined = 100;

/**
 * The schema in a form that model APIs take; one that they refuse fails the whole request. It can be less
 * exact than the original, against which the arguments are still checked.
 */
export function modelSchemaOf(inputSchema: object): JsonObject {
  return new Rewriter({ ...inputSchema }).rewrite();
}

/** What model APIs would refuse in the schema, one sentence each. The sentences can quote names from the schema. */
export function schemaTroubles(inputSchema: object): string[] {
  const rewriter = new Rewriter({ ...inputSchema });
  rewriter.rewrite();
  return [...rewriter.troubles];
}

class Rewriter {
  readonly troubles = new Set<string>();
  private inlined = 0;

  constructor(private readonly root: JsonObject) {}

  rewrite(): JsonObject {
    const { $schema, ...schema } = this.root;
    const refused = refusedAtRoot.filter((keyword) => keyword in schema);
    for (const keyword of refused) this.note([], `has "${keyword}"`);
    if (schema.type !== 'object') this.note([], 'is not of type "object"');
    const flat = refused.length > 0 ? flattenRoot(schema) : schema;
    if (flat.properties === undefined) this.note([], 'has no "properties"');
    const repaired = this.repair({ ...flat, type: 'object' }, []);
    return { ...repaired, properties: repaired.properties ?? {} };
  }

  private note(path: string[], trouble: string): void {
    this.troubles.add(`${path.length > 0 ? path.join('.') : 'The root'} ${trouble}.`);
  }

  private repairAny(schema: unknown, path: string[]): unknown {
    if (typeof schema === 'boolean') return schema;
    if (isObject(schema) && path.length <= maxDepth) return this.repair(schema, path);
    this.note(path, isObject(schema) ? 'is nested too deeply' : 'is not a schema');
    return {};
  }

  private repair(given: JsonObject, path: string[]): JsonObject {
    const entries = Object.entries(this.withoutTuple(this.withReference(given, path), path));
    const schema: JsonObject = Object.fromEntries(
      entries.flatMap(([keyword, value]) => {
        const repaired = this.repairKeyword(keyword, value, path);
        return repaired === undefined ? [] : [[keyword, repaired]];
      }),
    );
    if (stringsOf(schema.type).includes('array') && !isObject(schema.items)) {
      this.note(path, 'is an array without "items"');
      schema.items = {};
    }
    const properties = isObject(schema.properties) ? schema.properties : {};
    const unlisted = stringsOf(schema.required).filter((name) => !Object.hasOwn(properties, name));
    if (schema.type === 'object' && unlisted.length > 0) {
      this.note(path, `requires ${unlisted.join(', ')}, which "properties" does not list`);
      schema.properties = { ...properties, ...Object.fromEntries(unlisted.map((name) => [name, {}])) };
    }
    return schema;
  }

  /** Returns undefined for a keyword that must be dropped. */
  private repairKeyword(keyword: string, value: unknown, path: string[]): unknown {
    const inner = [...path, keyword];
    if (keyword === 'type' && !isType(value)) {
      this.note(path, `has the unknown type ${JSON.stringify(value)}`);
      return undefined;
    }
    if (fitting.get(keyword)?.(value) === false) {
      this.note(path, `has a value for "${keyword}" that JSON Schema 2020-12 does not allow`);
      return undefined;
    }
    if (keyword === 'pattern' && /\\[pP]\{/.test(String(value))) {
      this.note(path, 'has a pattern with a Unicode property');
      return undefined;
    }
    if (subschemas.includes(keyword)) return this.repairAny(value, inner);
    if (schemaLists.includes(keyword) && isArray(value))
      return value.map((item, index) => this.repairAny(item, [...inner, String(index)]));
    if (schemaMaps.includes(keyword) && isObject(value)) {
      const repaired = Object.entries(value).map(([name, item]) => [
        name,
        this.repairAny(item, [...inner, name]),
      ]);
      return Object.fromEntries(repaired);
    }
    return value;
  }

  private withReference(schema: JsonObject, path: string[]): JsonObject {
    const { $ref, ...rest } = schema;
    if (typeof $ref !== 'string') return schema;
    const target = targetOf($ref, this.root);
    if (!isSchema(target)) {
      this.note(path, `refers to ${$ref}, which is not in the schema`);
      return rest;
    }
    if (!movedTarget.test($ref)) return schema;
    return isObject(target) && this.inlined++ < maxInlined
      ? this.withReference({ ...target, ...rest }, path)
      : rest;
  }

  /** Some APIs refuse the old spelling of a tuple, and others the new one for its lack of `items`. */
  private withoutTuple(schema: JsonObject, path: string[]): JsonObject {
    const { items, prefixItems, additionalItems, ...rest } = schema;
    const places = [items, prefixItems].find(isArray);
    if (!places) return schema;
    const others = isArray(items) ? additionalItems : items;
    if (isArray(items) || !isObject(others)) this.note(path, 'is a tuple');
    const choices = isObject(others) ? [...places, others] : places;
    const distinct = [...new Map(choices.map((choice) => [JSON.stringify(choice), choice])).values()];
    return { ...rest, items: distinct.length > 1 ? { anyOf: distinct } : (distinct[0] ?? {}) };
  }
}
