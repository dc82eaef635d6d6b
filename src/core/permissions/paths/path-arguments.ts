import { isArray, isObject, type JsonObject } from '../../json';
import { variable } from './path-meanings';

/** A text among a call's arguments that a server could use as a path. */
export interface PathArgument {
  value: string;
  /** False for one that may as well be something else, and so counts only where it plainly names a file. */
  isLikely: boolean;
}

/** A test of whether an argument's name ends in one of the words. */
function endsIn(words: string): (name: string) => boolean {
  const pattern = new RegExp(`(?:^|[^a-z])(?:${words})$`);
  return (name) => pattern.test(name.replace(/([a-z])([A-Z])/g, '$1_$2').toLowerCase());
}

export const isPathName = endsIn(
  '(?:file)?paths?|file(?:name)?s?|dirs?|director(?:y|ies)|folders?|cwd|root|source|src|dest(?:ination)?',
);
/** Such as `workdir`, `path2` and `file_list`. A rule on one of these is still read as text. */
const isNearPathName = endsIn(
  '[a-z]*(?:path|dir)s?|(?:in|out)files?|(?:path|file|dir|folder)s?[_-]?(?:\\d+|list|names?|[a-z])|sources|destinations|roots|dst',
);
const isSometimesPathName = endsIn(
  '(?:target|from|to|in|out|input|output|old|new|uri|url|location|attachment|image|document|script|repo|project|workspace)s?|repository',
);
const isProseName = endsIn('contents?|text|body|message|description|pattern|regex|query|string');
/** Paths into a document, not into a file system. */
const isSelectorName = endsIn('(?:x|json|jmes)[_-]?paths?');
/** These hold a program's text as often as a path. */
const isSourceName = endsIn('sources?|src');
/** A comment, or an operator, a call or a string that comes before any slash or variable. */
const codeStart = /^\/[/*]+\s|^[^\\/$%`]*(?:\s[=*]\s|=>|;\s|\w\([$"'`]|\s["`])/;
/** Whatever stands before `/../` may be a name that is then dropped. */
const stepBack = /[\\/]\.\.[\\/]/;
const isBaseName =
  /^(?:cwd|root|folder|dir(?:ectory)?|(?:work(?:ing)?|base|root)[_-]?(?:dir(?:ectory)?|path|folder))$/i;

/** Whether a text starts as a path does, and not as a sentence or a command. */
export function startsLikePath(text: string): boolean {
  const words = text.trim().split(/\s+/, 3);
  const [firstWord = ''] = words;
  const isSentence = words.length === 3 && !/[\\/]/.test(text);
  return /[\\/]/.test(firstWord) || (variable.test(firstWord) && !isSentence);
}

/** What an argument's name says of its text. */
type NameKind = 'path' | 'path-or-code' | 'sometimes-path' | 'never-path' | 'unknown';

function readName(name: string): NameKind {
  if (isSelectorName(name)) return 'never-path';
  if (isPathName(name) || isNearPathName(name)) return isSourceName(name) ? 'path-or-code' : 'path';
  if (isProseName(name)) return 'never-path';
  return isSometimesPathName(name) ? 'sometimes-path' : 'unknown';
}

/** Every call is searched for paths, and the same few names come again and again. */
const nameKinds = new Map<string, NameKind>();
const maxCachedNames = 1000;
const maxCachedNameLength = 100;

function kindOf(name: string): NameKind {
  let kind = nameKinds.get(name);
  if (kind === undefined) {
    kind = readName(name);
    if (nameKinds.size === maxCachedNames) nameKinds.clear();
    if (name.length <= maxCachedNameLength) nameKinds.set(name, kind);
  }
  return kind;
}

function classify(name: string, value: string, isInPathArgument: boolean): PathArgument | undefined {
  const kind = kindOf(name);
  if (kind === 'never-path') return undefined;
  const text = value.trim();
  if (text === '') return undefined;
  const isOneLocalLine = (): boolean => !/^(?!file:)[a-z][\w+.-]+:\/\/|^data:|\n/i.test(text);
  if (kind === 'path' || kind === 'path-or-code') {
    const isCode = kind === 'path-or-code' && codeStart.test(text) && !stepBack.test(text);
    return { value, isLikely: isOneLocalLine() && !isCode };
  }
  if (
    isInPathArgument ||
    kind === 'sometimes-path' ||
    /^(?:file:|~|\.\.?|[a-z]:)?[\\/](?![/*])|^file:\//i.test(text)
  )
    return { value, isLikely: isOneLocalLine() && startsLikePath(text) };
  return undefined;
}

/** Each path-like text of the arguments, at any depth. */
export function pathArgumentsOf(args: JsonObject): PathArgument[] {
  const found: PathArgument[] = [];
  const pending: [name: string, value: unknown, isInPathArgument: boolean][] = [['', args, false]];
  for (const [name, value, isInPathArgument] of pending) {
    if (typeof value === 'string') {
      const argument = classify(name, value, isInPathArgument);
      if (argument) found.push(argument);
    } else if (isArray(value)) {
      for (const item of value) pending.push([name, item, isInPathArgument]);
    } else if (isObject(value)) {
      // As in `files: { "src/a.ts": "…" }` and `source: { name: "src/a.ts" }`.
      const holdsPaths = isPathName(name);
      for (const [key, item] of Object.entries(value)) {
        if (holdsPaths) pending.push(['', key, true]);
        pending.push([key, item, holdsPaths && /^(?:name|value)$/i.test(key)]);
      }
    }
  }
  return found;
}

/** Whether `pathArgumentsOf` finds any. Every call asks this, so flat arguments allocate nothing. */
export function hasPathArgument(args: JsonObject): boolean {
  for (const name in args) {
    const value = args[name];
    if (typeof value === 'string') {
      if (classify(name, value, false)) return true;
    } else if (typeof value === 'object' && pathArgumentsOf({ [name]: value }).length > 0) return true;
  }
  return false;
}

/** The folders that a call gives for its other paths to start from, such as its `cwd`. */
export function baseFoldersOf(args: JsonObject): string[] {
  return Object.entries(args).flatMap(([name, value]) =>
    typeof value === 'string' && value !== '' && isBaseName.test(name) ? [value] : [],
  );
}
