import { isArray, isObject, type JsonObject } from '../json';
import { declaredProperties, withDefaults } from '../schema/defaults';
import { Links } from './paths/links';
import { baseFoldersOf, pathArgumentsOf, type PathArgument } from './paths/path-arguments';
import { meaningsOf, type PathMeanings } from './paths/path-meanings';
import { slashed } from './paths/paths';
import type { ServerPlaces } from './paths/server-folders';

/** One form for the spellings of a text that an ask or deny rule does not tell apart. */
export function foldText(text: string): string {
  return text.normalize('NFKC').toLowerCase();
}

/** Servers in Go and C# take `SQL` for `sql`, and many take `dry_run` for `dryRun`. */
function foldName(name: string): string {
  return foldText(name).replace(/[\s_-]/g, '');
}

/** What a call has for one argument of a rule. */
export class ArgumentValues {
  readonly areAllText: boolean;
  private folded: string[] | undefined;

  constructor(
    /** Under every spelling of its name, and through any lists. Undefined stands for one that is missing further in. */
    readonly values: unknown[],
    /** Whether the call lacks it as the rule spells it. */
    readonly isMissing: boolean,
    /** Whether the tool has such an argument and the call leaves it out, so that a default may apply. */
    readonly isLeftOut: boolean,
  ) {
    this.areAllText = values.every((value) => typeof value === 'string');
  }

  /** The values that are strings, folded, with and without the space around them. */
  get foldedTexts(): string[] {
    return (this.folded ??= this.values.flatMap((value) => {
      if (typeof value !== 'string') return [];
      const text = foldText(value);
      return text === text.trim() ? [text] : [text, text.trim()];
    }));
  }
}

/** The values at a dotted path. A key may itself hold dots. */
function lookUp(data: JsonObject, keys: readonly string[]): { values: unknown[]; isMissing: boolean } {
  const heads = headsOf(keys);
  const folded = heads.map(foldName);
  const values = Object.entries(data).flatMap(([name, value]) => {
    const depth = folded.indexOf(foldName(name)) + 1;
    return depth === 0 ? [] : valuesIn(value, keys.slice(depth));
  });
  return { values, isMissing: !heads.some((head) => Object.hasOwn(data, head)) };
}

function headsOf(keys: readonly string[]): string[] {
  return keys.map((_, index) => keys.slice(0, index + 1).join('.'));
}

function valuesIn(data: unknown, keys: readonly string[]): unknown[] {
  if (isArray(data)) return data.flatMap((item) => valuesIn(item, keys));
  if (keys.length === 0) return [data];
  if (!isObject(data)) return [undefined];
  const { values, isMissing } = lookUp(data, keys);
  return isMissing ? [...values, undefined] : values;
}

/** A call's arguments as rules read them. Each part is worked out once, however many rules ask for it. */
export class CallValues {
  readonly links = new Links();
  private readonly byArgument = new Map<string, ArgumentValues>();
  private readonly meanings = new Map<string, PathMeanings>();
  private paths: PathArgument[] | undefined;
  private baseFolders: string[] | undefined;

  constructor(
    private readonly args: JsonObject,
    private readonly schema: object,
    readonly places: ServerPlaces,
  ) {}

  at(argument: string): ArgumentValues {
    let found = this.byArgument.get(argument);
    if (!found) {
      const keys = argument.split('.');
      const { values, isMissing } = lookUp(this.args, keys);
      const heads = headsOf(keys).map(foldName);
      const { properties, isComplete } = declaredProperties(this.schema);
      const isLeftOut =
        (isMissing && !isComplete) ||
        properties.some(([name]) => !Object.hasOwn(this.args, name) && heads.includes(foldName(name)));
      this.byArgument.set(argument, (found = new ArgumentValues(values, isMissing, isLeftOut)));
    }
    return found;
  }

  /** Every path-like text, with the defaults of what the call leaves out. */
  get pathArguments(): PathArgument[] {
    return (this.paths ??= pathArgumentsOf(withDefaults(this.schema, this.args)).concat(
      declaredProperties(this.schema).properties.flatMap(([name, property]) =>
        Object.hasOwn(this.args, name) ? [] : pathArgumentsOf({ [name]: property.default }),
      ),
    ));
  }

  meaningsOf(path: string): PathMeanings {
    let found = this.meanings.get(path);
    if (!found) {
      const folders = (this.baseFolders ??= baseFoldersOf(this.args)).filter((folder) => folder !== path);
      this.meanings.set(path, (found = meaningsOf(path, this.places, folders.map(slashed), this.links)));
    }
    return found;
  }
}
