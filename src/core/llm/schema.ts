import { distinct, fingerprint, isArray, isObject, stringsOf, type JsonObject } from '../json';
import { aliasesOf, withAliases, withoutAliases, type Aliases } from './argument-names';
import { fitsKeyword, isSchema, isType, schemaLists, schemaMaps, sets, subschemas } from './schema-keywords';
import { flattenRoot, refusedAtRoot, targetOf } from './schema-root';

/** Matches references to parts of the schema that the rewriting moves or removes. */
const movedTarget = /^#\/(?:allOf|anyOf|oneOf|if|then|else)(?:\/|$)|\/(?:items|prefixItems)\/\d/;

const maxDepth = 64;
const maxInlined = 100;

interface Rewritten {
  /** With the real names. */
  schema: JsonObject;
  aliases: Aliases;
  troubles: string[];
}

const rewritings = new WeakMap<object, Rewritten>();

function rewritten(inputSchema: object): Rewritten {
  const known = rewritings.get(inputSchema);
  if (known) return known;
  const rewriter = new Rewriter({ ...inputSchema });
  const schema = rewriter.rewrite();
  const rewriting = { schema, aliases: aliasesOf(schema), troubles: [...rewriter.troubles] };
  rewritings.set(inputSchema, rewriting);
  return rewriting;
}

/**
 * The schema in a form that model APIs take; one that they refuse fails the whole request. It can be less
 * exact than the original, against which the arguments are still checked.
 */
export function modelSchemaOf(inputSchema: object): JsonObject {
  const { schema, aliases } = rewritten(inputSchema);
  return withAliases(schema, aliases);
}

/** The same schema before any property gets an alias. */
export function repairedSchemaOf(inputSchema: object): JsonObject {
  return rewritten(inputSchema).schema;
}

/** A model's arguments under the names that the tool and the rules know. Throws a `CallError`. */
export function withRealNames(inputSchema: object, args: JsonObject): JsonObject {
  const { schema, aliases } = rewritten(inputSchema);
  return aliases.size > 0 ? withoutAliases(args, schema, aliases) : args;
}

/** What model APIs would refuse in the schema, one sentence each. The sentences can quote names from the schema. */
export function schemaTroubles(inputSchema: object): string[] {
  const { troubles, aliases } = rewritten(inputSchema);
  const rule = 'is not 1 to 64 letters, digits, "_", "." and "-"';
  return [...troubles, ...[...aliases.keys()].map((name) => `The property name "${name}" ${rule}.`)];
}

/** Why an API may not compile the pattern. */
function patternTrouble(pattern: string): string | undefined {
  if (/\\[pP]\{/.test(pattern)) return 'has a pattern with a Unicode property';
  try {
    new RegExp(pattern);
    return undefined;
    // eslint-disable-next-line no-restricted-syntax -- RegExp throws only to say that the pattern is not one.
  } catch {
    return 'has a pattern in another syntax than that of JavaScript';
  }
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
    if (!fitsKeyword(keyword, value)) {
      this.note(path, `has a value for "${keyword}" that JSON Schema 2020-12 does not allow`);
      return undefined;
    }
    const trouble = keyword === 'pattern' ? patternTrouble(String(value)) : undefined;
    if (trouble !== undefined) {
      this.note(path, trouble);
      return undefined;
    }
    if (sets.includes(keyword) && isArray(value)) {
      const values = distinct(value, (item) => (isObject(item) ? [fingerprint(item)] : item));
      if (values.length < value.length) this.note(path, `has a value twice in "${keyword}"`);
      return values;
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
    const kinds = distinct(choices, (choice) => choice);
    return { ...rest, items: kinds.length > 1 ? { anyOf: kinds } : (kinds[0] ?? {}) };
  }
}
