import { isArray, isObject, type JsonObject } from '../json';
import { PathGlob, type PathPlaces } from './paths';
import type { Condition, Verdict } from './rule';
import { compileWildcard } from './wildcard';

const pathWord =
  /(?:^|[^a-z])(?:(?:file)?paths?|file(?:name)?s?|dirs?|director(?:y|ies)|folders?|cwd|root|source|src|dest(?:ination)?)$/;

/** A condition is about paths when its argument is named like one, or when only a path could be meant by its pattern. */
export function isPathCondition({ argument, pattern }: Condition): boolean {
  if (pattern.includes('://')) return false;
  return (
    pathWord.test(argument.replace(/([a-z])([A-Z])/g, '$1_$2').toLowerCase()) ||
    /\*\*[\\/]|[\\/]\*\*|^(?:~|\.\.?)[\\/]/.test(pattern)
  );
}

/** Every rule on an argument folds the same text in turn, so the last one is kept. */
let folded = { from: '', to: '' };

function fold(text: string): string {
  if (folded.from !== text) folded = { from: text, to: text.normalize('NFKC').toLowerCase() };
  return folded.to;
}

/** The values at a dotted path, through any lists on the way. Undefined stands for one that is missing. */
function valuesAt(data: unknown, keys: readonly string[]): unknown[] {
  if (isArray(data)) return data.flatMap((item) => valuesAt(item, keys));
  if (keys.length === 0) return [data];
  if (!isObject(data)) return [undefined];
  // A key may itself hold dots.
  const found = keys.flatMap((_, index) => {
    const key = keys.slice(0, index + 1).join('.');
    return Object.hasOwn(data, key) ? [valuesAt(data[key], keys.slice(index + 1))] : [];
  });
  return found.length > 0 ? found.flat() : [undefined];
}

/** The test of a rule on arguments. Allow needs certainty about every value; ask and deny need a doubt about one. */
export function compileCondition(
  condition: Condition,
  list: Verdict,
  places: PathPlaces,
): (args: JsonObject) => boolean {
  const { pattern } = condition;
  const keys = condition.argument.split('.');
  const restricts = list !== 'allow';
  const isPath = isPathCondition(condition);
  const glob =
    isPath || (restricts && pattern.includes('/') && !pattern.includes('://') && !pattern.startsWith('*'))
      ? new PathGlob(pattern, restricts, places)
      : undefined;
  const fitsPattern = compileWildcard(restricts ? fold(pattern) : pattern);

  const fitsText = (text: string): boolean => {
    if (restricts)
      return fitsPattern(fold(text)) || fitsPattern(fold(text).trim()) || glob?.matches(text) === true;
    // It may be a path or a URL after all, and then `..` would lead out of what the pattern allows.
    const climbs = pattern.includes('/') && /(?:^|[\\/])(?:\.|%2e){2}(?:[\\/]|$)/i.test(text);
    return !climbs && fitsPattern(text);
  };
  const fits = (value: unknown): boolean => {
    if (typeof value === 'string') return isPath && glob ? glob.matches(value) : fitsText(value);
    const isComparable =
      !isPath &&
      (typeof value === 'number'
        ? /^-?[\d.*]*\d[\d.*]*$/.test(pattern)
        : typeof value === 'boolean' && /^(?:true|false)$/i.test(pattern));
    return isComparable ? fitsText(JSON.stringify(value)) : restricts;
  };
  return (args) => {
    const direct = keys.length === 1 ? args[condition.argument] : undefined;
    if (typeof direct === 'string') return fits(direct);
    const values = valuesAt(args, keys);
    return restricts ? values.some(fits) : values.length > 0 && values.every(fits);
  };
}
