import { unescape } from 'node:querystring';
import type { JsonObject } from '../json';
import { CallValues, foldText } from './call-values';
import { isPathName, startsLikePath } from './paths/path-arguments';
import { PathGlob, type PathPlaces } from './paths/path-glob';
import { variable } from './paths/path-meanings';
import type { Condition, Verdict } from './rule';
import { compileWildcard } from './wildcard';

export type CallTest = (call: CallValues) => boolean;

/** A condition is about paths when its argument is named like one, or when only a path could be meant by its pattern. */
export function isPathCondition({ argument, pattern }: Condition): boolean {
  if (pattern.includes('://')) return false;
  return isPathName(argument) || /\*\*[\\/]|[\\/]\*\*|^(?:~|\.\.?)[\\/]/.test(pattern);
}

/**
 * The path glob of a condition. A text pattern can have one as well: `(uri:file:///data/*)` in any list, and
 * `(target:secrets/*)` in ask and deny.
 */
export function globOf(condition: Condition, list: Verdict): string | undefined {
  const { pattern } = condition;
  if (isPathCondition(condition)) return pattern;
  if (/^file:\/\/\//i.test(pattern)) {
    const path = unescape(pattern.slice('file://'.length));
    // An allow rule's text decides what matches, and its glob only keeps links from leading out of the folder.
    const star = path.indexOf('*');
    if (list === 'allow' && star !== -1) return `${path.slice(0, path.lastIndexOf('/', star))}/**`;
    return path.replace(/\/\*$/, '/**');
  }
  const couldBePath = pattern.includes('/') && !pattern.includes('://') && !pattern.startsWith('*');
  return list !== 'allow' && couldBePath ? pattern : undefined;
}

function isFileUrl(text: string): boolean {
  return /^\s*file:/i.test(text);
}

function compileGlob(condition: Condition, list: Verdict, places: PathPlaces): PathGlob | undefined {
  const glob = globOf(condition, list);
  return glob === undefined ? undefined : new PathGlob(glob, list !== 'allow', places);
}

/** A text may be a path or a URL after all, and then `..` or a variable would lead out of what the pattern allows. */
function couldLeadOut(pattern: string, text: string): boolean {
  if (!pattern.includes('/') || text === pattern) return false;
  return (
    /(?:^|[\\/])(?:\.|%2e){2}(?:[\\/]|$)/i.test(text) || (!pattern.includes('://') && variable.test(text))
  );
}

/** Whether the pattern can be compared with a number or a boolean of this kind. */
function isComparable(pattern: string, value: unknown): boolean {
  if (typeof value === 'number') return /^-?[\d.*]+$/.test(pattern) && /\d/.test(pattern);
  return typeof value === 'boolean' && /^(?:true|false)$/i.test(pattern);
}

/** Allow needs certainty about every value. */
function compileAllow(condition: Condition, places: PathPlaces, isOnManyTools: boolean): CallTest {
  const { argument, pattern } = condition;
  const isPath = isPathCondition(condition);
  const glob = compileGlob(condition, 'allow', places);
  const fitsPattern = compileWildcard(pattern);
  const fits = (value: unknown, call: CallValues): boolean => {
    if (typeof value !== 'string')
      return !isPath && isComparable(pattern, value) && fitsPattern(JSON.stringify(value));
    if (!isPath && (!fitsPattern(value) || couldLeadOut(pattern, value))) return false;
    return !glob || glob.matches(call.meaningsOf(value), call.links);
  };
  return (call) => {
    const { values, isMissing } = call.at(argument);
    if (isMissing || values.length === 0 || !values.every((value) => fits(value, call))) return false;
    return (
      !isPath ||
      !isOnManyTools ||
      call.pathArguments.every(({ value, isLikely }) => !isLikely || fits(value, call))
    );
  };
}

/** Ask and deny need a doubt about one value. */
function compileRestriction(condition: Condition, places: PathPlaces, isOnManyTools: boolean): CallTest {
  const { argument, pattern } = condition;
  const isPath = isPathCondition(condition);
  const glob = compileGlob(condition, 'deny', places);
  const isUrl = pattern.includes('://');
  const fitsPattern = compileWildcard(foldText(pattern));
  const fitsGlob = (text: string, call: CallValues, onDoubt: boolean): boolean =>
    glob?.matches(call.meaningsOf(text), call.links, onDoubt) === true;
  return (call) => {
    const found = call.at(argument);
    // A rule on many tools is not in doubt about one that has no such argument at all.
    if (isOnManyTools ? found.isLeftOut : found.isMissing) return true;
    if (!isPath) for (const text of found.foldedTexts) if (fitsPattern(text)) return true;
    if (!glob && found.areAllText) return false;
    for (const value of found.values) {
      const fits =
        typeof value === 'string'
          ? glob && (!isUrl || isFileUrl(value)) && fitsGlob(value, call, isPath || startsLikePath(value))
          : isPath || !isComparable(pattern, value) || fitsPattern(JSON.stringify(value));
      if (fits) return true;
    }
    return (
      isPath &&
      isOnManyTools &&
      call.pathArguments.some(({ value, isLikely }) => fitsGlob(value, call, isLikely))
    );
  };
}

/** The test of a rule on arguments. A path rule on many tools is about each path-like argument of a call. */
export function compileCallTest(
  condition: Condition,
  list: Verdict,
  places: PathPlaces,
  isOnManyTools: boolean,
): CallTest {
  return (list === 'allow' ? compileAllow : compileRestriction)(condition, places, isOnManyTools);
}

/** The test of a rule on one tool, for use outside a decision. */
export function compileCondition(
  condition: Condition,
  list: Verdict,
  places: PathPlaces,
): (args: JsonObject) => boolean {
  const test = compileCallTest(condition, list, places, false);
  return (args) => test(new CallValues(args, {}, places));
}
