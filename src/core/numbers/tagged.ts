// While data is drawn, compared or printed, a long number in it is a string: a tag, then its digits.

import { atOnce, type Steps } from '../steps';
import { searchLongNumbers } from './long-numbers';

/** Random, so that no string from a server can pass for a number. It never leaves this process. */
const tag = `number-${Math.random().toString(36).slice(2)}:`;
const taggedInJson = new RegExp(`"${tag}([^"]*)"`, 'g');

export function tagNumber(digits: string): string {
  return tag + digits;
}

/** The digits of a tagged number, and undefined for any other value. */
export function digitsOf(value: unknown): string | undefined {
  return typeof value === 'string' && value.startsWith(tag) ? value.slice(tag.length) : undefined;
}

/** A valid JSON text with its long numbers tagged. */
export function* tagNumbersIn(json: string): Steps<string> {
  let tagged = '';
  let copied = 0;
  for (const span of searchLongNumbers(json)) {
    if (!span) {
      yield;
      continue;
    }
    const [start, end] = span;
    tagged += `${json.slice(copied, start)}"${tag}${json.slice(start, end)}"`;
    copied = end;
  }
  return tagged + json.slice(copied);
}

/** The value of a JSON text with its long numbers tagged, or undefined where the text is not JSON. */
export function parseTagged(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    const tagged = atOnce(tagNumbersIn(text));
    return tagged.length === text.length ? value : JSON.parse(tagged);
    // eslint-disable-next-line no-restricted-syntax -- JSON.parse throws only to say that the text is not JSON.
  } catch {
    return undefined;
  }
}

/** A JSON text with its tagged numbers written as numbers again. */
export function untagNumbersIn(json: string): string {
  return json.replace(taggedInJson, '$1');
}
