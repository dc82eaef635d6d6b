// Walks over JSON data that may be too large for one turn of the event loop.
import { isArray, isContainer, isObject, parseJson, type JsonObject } from './json';
import type { Steps } from './steps';
import { inTurns } from './turns';

type Container = Record<string, unknown>;

/** In characters, roughly. So much takes about a millisecond. */
const stepSize = 50_000;
const valueSize = 20;

/** Whether it can be parsed, compared or written in one step. */
export function isSmall(root: unknown, limit = stepSize): boolean {
  let size = 0;
  const pending = [root];
  for (const value of pending) {
    if (typeof value === 'string') size += value.length;
    const inner = isArray(value) ? value : isContainer(value) ? Object.values(value) : [];
    size += inner.length * valueSize;
    if (size > limit) return false;
    for (const item of inner) pending.push(item);
  }
  return true;
}

export function* mapInSteps<T, R>(items: Iterable<T>, change: (item: T) => R): Steps<R[]> {
  const results: R[] = [];
  for (const item of items) {
    results.push(change(item));
    yield;
  }
  return results;
}

/** Visits every string that is a value, in the order of the JSON text. */
export function* eachString(root: unknown, visit: (text: string) => void): Steps {
  const open: Iterator<unknown, undefined>[] = [[root].values()];
  for (let count = 1, top; (top = open.at(-1)); count++) {
    const { done, value } = top.next();
    if (done) open.pop();
    else if (typeof value === 'string') visit(value);
    else if (isContainer(value)) open.push((isArray(value) ? value : Object.values(value)).values());
    if (count % 1000 === 0 || !isSmall(typeof value === 'string' && value, 1000)) yield;
  }
}

/** A deep copy with each string changed. */
export function* mapStrings<T>(root: T, change: (text: string) => string): Steps<T> {
  const holder = { root };
  const pending: (Container | unknown[])[] = [holder];
  const copyOf = (value: unknown): unknown => {
    if (!isContainer(value)) return typeof value === 'string' ? change(value) : value;
    const copy = isArray(value) ? [...value] : { ...value };
    pending.push(copy);
    return copy;
  };
  let count = 0;
  for (let container; (container = pending.pop());) {
    for (const key of isArray(container) ? container.keys() : Object.keys(container)) {
      Reflect.set(container, key, copyOf(Reflect.get(container, key)));
      if (++count % 200 === 0) yield;
    }
  }
  return holder.root;
}

/** Slices that never part a surrogate pair. */
export function* slicesOf(text: string): Generator<string> {
  for (let start = 0, end; start < text.length; start = end) {
    end = start + stepSize;
    if (/[\ud800-\udbff]/.test(text.charAt(end - 1))) end--;
    yield text.slice(start, end);
  }
}

function* tokensOf(value: unknown): Generator<string> {
  if (isSmall(value)) yield JSON.stringify(value ?? null);
  else if (typeof value === 'string') {
    yield '"';
    for (const slice of slicesOf(value)) yield JSON.stringify(slice).slice(1, -1);
    yield '"';
  } else if (isArray(value)) {
    for (const [index, item] of value.entries()) {
      yield index === 0 ? '[' : ',';
      yield* tokensOf(item);
    }
    yield ']';
  } else if (isContainer(value)) {
    let separator = '';
    yield '{';
    for (const key of Object.keys(value)) {
      if (value[key] === undefined) continue;
      yield `${separator}${JSON.stringify(key)}:`;
      yield* tokensOf(value[key]);
      separator = ',';
    }
    yield '}';
  }
}

/** The text of `JSON.stringify` in pieces. No piece ends within a short string or an escape. */
export function* jsonPiecesOf(value: unknown): Generator<string> {
  let tokens: string[] = [];
  let length = 0;
  for (const token of tokensOf(value)) {
    tokens.push(token);
    if ((length += token.length) < stepSize) continue;
    yield tokens.join('');
    [tokens, length] = [[], 0];
  }
  yield tokens.join('');
}

export async function jsonBytesOf(value: unknown): Promise<Buffer> {
  return Buffer.concat(await inTurns(jsonPiecesOf(value), (piece) => Buffer.from(piece)));
}

/** `JSON.stringify` writes half a surrogate pair as an escape, for which model APIs refuse the whole request. */
export function wellFormedJson(json: string): string {
  if (!json.includes('\\ud')) return json;
  return json.replace(/\\\\|\\ud[89a-f][\da-f]{2}/g, (found) => (found.length > 2 ? '\ufffd' : found));
}

export function wellFormed(value: object): JsonObject {
  const copy = parseJson(wellFormedJson(JSON.stringify(value)));
  return isObject(copy) ? copy : {};
}
